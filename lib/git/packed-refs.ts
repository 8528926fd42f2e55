import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ageOf, ifExists } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { STALE_LOCK_MS } from './ref-files.ts';
import { runRefCommand } from './refs.ts';
import type { Repository } from './repository.ts';
import { FSYNC, gitFailed, tryGit } from './run.ts';

const UNKNOWN_OPTION_STATUS = 129;

/**
 * Packs the refs under `prefix`, unless another git has `packed-refs` locked. A git before 2.42 can only pack every
 * ref. That changes no value and is what `git gc` does, so it is done unless the user has turned it off for `git gc`.
 */
export async function packRefs(repository: Repository, prefix: string): Promise<void> {
  let result = await runRefCommand(repository, ['pack-refs', '--include', `${prefix}/*`], FSYNC);
  if (result.status === UNKNOWN_OPTION_STATUS) {
    const { stdout } = await tryGit(repository, ['config', '--type=bool', 'gc.packRefs']);
    if (stdout.toString().trim() === 'false') return;
    result = await runRefCommand(repository, ['pack-refs', '--all'], FSYNC);
  }
  if (result.status !== 0 && !result.stderr.includes(".lock': File exists"))
    throw gitFailed(['pack-refs'], result.stderr);
}

/**
 * Whether release 0.1, which locked `packed-refs` itself, was killed and left its lock. That stops git from deleting
 * a branch. Its lock is read-only, where git's own are writable.
 */
export function hasOurPackedRefsLock(commonDir: string): boolean {
  const lock = lockPath(commonDir);
  return ageOf(lock) > STALE_LOCK_MS && (statSync(lock).mode & 0o200) === 0;
}

export function clearOurPackedRefsLock(commonDir: string): void {
  if (hasOurPackedRefsLock(commonDir)) removeFile(lockPath(commonDir));
}

function lockPath(commonDir: string): string {
  const path = join(commonDir, 'packed-refs');
  return `${ifExists(() => realpathSync(path)) ?? path}.lock`;
}
