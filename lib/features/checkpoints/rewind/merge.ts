import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { gitFailed, tryGit } from '../../../git/run.ts';
import { removeTree } from '../../../support/open-files.ts';

/** `git merge-file` exits with the number of conflicts, up to this one. */
const MOST_CONFLICTS = 127;

/** Applies to `present` the change from `base` to `wanted`. Undefined if the two changes touch, or are not to text. */
export async function mergeText(
  repository: Repository,
  versions: readonly [present: Buffer, base: Buffer, wanted: Buffer],
): Promise<Buffer | undefined> {
  if (versions.some((content) => content.includes(0))) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'libra-merge-'));
  try {
    const paths = versions.map((content, index) => {
      const path = join(folder, String(index));
      writeFileSync(path, content, { mode: 0o600 });
      return path;
    });
    const args = ['merge-file', '--stdout', ...paths];
    const { status, stdout, stderr } = await tryGit(repository, args);
    if (status > MOST_CONFLICTS) throw gitFailed(args, stderr);
    return status === 0 ? stdout : undefined;
  } finally {
    removeTree(folder);
  }
}
