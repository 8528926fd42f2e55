import { writeBlob, writeCommit, writeRef, writeTree } from 'isomorphic-git';
import { FastImport } from './fast-import.ts';
import type { ObjectWriter } from './object-writer.ts';
import { moveRefs } from './refs.ts';
import { objectFormatOf, usesReftable, type Repository } from './repository.ts';
import { safeFs } from './safe-fs.ts';

/** A writer of loose objects: isomorphic-git, or the system git for SHA-256, which the library cannot write. */
export function openWriter(repository: Repository): ObjectWriter {
  return objectFormatOf(repository) === 'sha1' ? isomorphicWriter(repository) : new FastImport(repository);
}

export async function putBlob(repository: Repository, text: string): Promise<string> {
  using writer = openWriter(repository);
  const oid = await writer.blob(text);
  await writer.finish();
  return oid;
}

/** Points `ref` at `oid` if it still points at `expected`, or still does not exist; else throws `ref-moved`. */
export function swapRef(repository: Repository, ref: string, oid: string, expected?: string): Promise<void> {
  const { commonDir } = repository;
  // isomorphic-git knows neither reftable nor SHA-256.
  return usesReftable(repository) || objectFormatOf(repository) !== 'sha1'
    ? moveRefs(repository, [{ ref, from: expected, to: oid }], { fsync: true })
    : writeRef({ fs: safeFs(commonDir, expected), gitdir: commonDir, ref, value: oid, force: true });
}

function isomorphicWriter({ commonDir }: Repository): ObjectWriter {
  const target = { fs: safeFs(commonDir), gitdir: commonDir };
  const written: string[] = [];
  const noted = (oid: string): string => {
    written.push(oid);
    return oid;
  };
  return {
    blob: (text) => writeBlob({ ...target, blob: Buffer.from(text) }).then(noted),
    async commit({ files, parents, author, message }) {
      const entries = Array.from(files, ([path, oid]) => ({ mode: '100644', type: 'blob' as const, path, oid }));
      const tree = noted(await writeTree({ ...target, tree: entries }));
      const person = { ...author, timestamp: Math.floor(Date.now() / 1000), timezoneOffset: 0 };
      const commit = { tree, parent: [...parents], author: person, committer: person, message };
      return noted(await writeCommit({ ...target, commit }));
    },
    // `safeFs` has synced each object by the time that its write returns.
    finish: async () => written,
    [Symbol.dispose]: () => undefined,
  };
}
