import { writeBlob, writeCommit, writeRef, writeTree } from 'isomorphic-git';
import type { Identity } from './identity.ts';
import { usesReftable, type Repository } from './repository.ts';
import { gitFailed, tryGit } from './run.ts';
import { refMoved, safeFs } from './safe-fs.ts';
import type { TreeEntry } from './tree.ts';

export interface NewCommit {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
  readonly author: Identity;
}

const target = ({ commonDir }: Repository, expectedRef?: string) => ({
  fs: safeFs(commonDir, expectedRef),
  gitdir: commonDir,
});

export function putBlob(repository: Repository, text: string): Promise<string> {
  return writeBlob({ ...target(repository), blob: Buffer.from(text) });
}

/** A tree of plain files. */
export function putTree(repository: Repository, files: readonly Omit<TreeEntry, 'mode'>[]): Promise<string> {
  const tree = files.map(({ path, oid }) => ({ mode: '100644', type: 'blob' as const, path, oid }));
  return writeTree({ ...target(repository), tree });
}

export function putCommit(repository: Repository, { tree, parents, message, author }: NewCommit): Promise<string> {
  const stamp = { ...author, timestamp: Math.floor(Date.now() / 1000), timezoneOffset: 0 };
  const commit = { tree, parent: [...parents], message, author: stamp, committer: stamp };
  return writeCommit({ ...target(repository), commit });
}

/** Points `ref` at `oid` if it still points at `expected`, or still does not exist; else throws `ref-moved`. */
export async function swapRef(repository: Repository, ref: string, oid: string, expected?: string): Promise<void> {
  if (!usesReftable(repository)) return writeRef({ ...target(repository, expected), ref, value: oid, force: true });
  // isomorphic-git cannot write a reftable.
  const settings = ['-c', 'core.hooksPath=/dev/null', '-c', 'reftable.lockTimeout=5000'];
  const args = [...settings, 'update-ref', '--no-deref', ref, oid, expected ?? ''];
  const { status, stderr } = await tryGit(repository, args, { env: { LC_ALL: 'C' } });
  if (status !== 0)
    throw /but expected|already exists|unable to resolve/.test(stderr) ? refMoved(ref) : gitFailed(args, stderr);
}
