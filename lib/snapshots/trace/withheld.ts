import { mkdirSync, writeFileSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import type { Guard } from '../../model/event.ts';
import type { Redactor } from '../../redact/redactor.ts';
import { uniqueName } from '../../support/files.ts';
import { removeTree } from '../../support/open-files.ts';
import { pathBytes, folderOf, fsPath, decodePath } from '../byte-paths.ts';
import { gitFields } from '../git-output.ts';
import type { FileDifference, FileTree } from '../scan/file-tree.ts';
import { snapshotsPath } from '../store/folders.ts';
import type { SnapshotStore } from '../store/snapshot-store.ts';

const ATTRIBUTES = /(?:^|\/)\.gitattributes$/;

/** Why the trace gets only the names of some of these files, by path. `before` is the tree at the turn's start. */
export async function reasonsToWithhold(
  store: SnapshotStore,
  redactor: Redactor,
  changes: readonly FileDifference[],
  before: FileTree,
): Promise<Map<string, string>> {
  const paths = changes.map(({ path }) => path);
  const filtered = new Set([
    ...(await filteredIn(store.repository, paths)),
    ...(await filteredBefore(store, paths, before)),
  ]);
  const reasons = new Map<string, string>();
  const byContent = new Map<string | undefined, string>();
  for (const { path, from, to } of changes) {
    const guard = redactor.guardFor(`${store.repository.workTree}/${decodePath(path)}`);
    const reason = guard ? describe(guard) : filtered.has(path) && 'a file with a git filter';
    if (!reason) continue;
    reasons.set(path, reason);
    for (const entry of [from, to]) if (entry?.size) byContent.set(entry.oid, reason);
  }
  // A file that was moved keeps its guard.
  for (const { path, from, to } of changes) {
    const reason = byContent.get(to?.oid) ?? byContent.get(from?.oid);
    if (reason && !reasons.has(path)) reasons.set(path, reason);
  }
  return reasons;
}

function describe(guard: Guard): string {
  return guard === 'never-record' ? 'a never-recorded path' : 'a credential file';
}

async function filteredIn(repository: Repository, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const input = pathBytes(`${paths.join('\0')}\0`);
  const fields = await gitFields(repository, ['check-attr', '-z', '--stdin', 'filter'], { input });
  return paths.filter((_, index) => !['unspecified', 'unset'].includes(fields[index * 3 + 2] ?? ''));
}

/** A turn can take away a file together with the attribute that protects it, as a checkout does. */
async function filteredBefore(
  { repository, blobs }: SnapshotStore,
  paths: string[],
  before: FileTree,
): Promise<string[]> {
  const oldRules = paths.filter((path) => ATTRIBUTES.test(path) && before.get(path));
  if (oldRules.length === 0) return [];
  const workTree = snapshotsPath(repository, `attributes-${uniqueName()}`);
  try {
    for (const path of oldRules) {
      const rules = await blobs.read(before.get(path)?.oid ?? '');
      if (!rules) return paths;
      mkdirSync(fsPath(workTree, folderOf(path)), { recursive: true, mode: 0o700 });
      writeFileSync(fsPath(workTree, path), rules, { mode: 0o600 });
    }
    const env = { ...repository.env, GIT_DIR: repository.gitDir, GIT_WORK_TREE: workTree };
    return await filteredIn({ ...repository, workTree, env }, paths);
  } finally {
    removeTree(workTree);
  }
}
