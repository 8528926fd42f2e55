import { deflateSync } from 'node:zlib';
import { writeObject, writeRef } from 'isomorphic-git';
import { blobOf, headerOf, type NewObject } from './objects.ts';
import { usesReftable, type Repository } from './repository.ts';
import { gitFailed, tryGit } from './run.ts';
import { refMoved, safeFs } from './safe-fs.ts';

const target = ({ commonDir }: Repository, expectedRef?: string) => ({
  fs: safeFs(commonDir, expectedRef),
  gitdir: commonDir,
});

/** Left to itself the library deflates through `Response`, which loads a whole HTTP client. */
export function putObject(repository: Repository, { oid, type, content }: NewObject): Promise<string> {
  const object = deflateSync(Buffer.concat([headerOf(type, content), content]));
  return writeObject({ ...target(repository), format: 'deflated', oid, object });
}

export function putBlob(repository: Repository, text: string): Promise<string> {
  return putObject(repository, blobOf(text));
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
