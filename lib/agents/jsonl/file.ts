import { closeSync, openSync, readSync, statSync, type Stats } from 'node:fs';
import { hasCode, LibraError } from '../../model/errors.ts';
import { ifExists } from '../../support/files.ts';

/** Runs `use` on an open file; undefined if the path is not a regular file, which might block or never end. */
export function withFile<Result>(path: string, use: (fd: number) => Result): Result | undefined {
  const fd = statsOf(path)?.isFile() ? ifExists(() => openSync(path, 'r')) : undefined;
  if (fd === undefined) return undefined;
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Undefined if nothing is there. That includes a path that no file can have, which a payload may name. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE')) return undefined;
    throw error;
  }
}

/** Changes with every write. Undefined if nothing is there. */
export function versionOfFile(path: string): string | undefined {
  const stats = statsOf(path);
  return stats && `${stats.size} ${stats.mtimeMs}`;
}

export function bytesBetween(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start));
}

export function unreadable(reason: string): LibraError {
  return new LibraError('bad-transcript', reason);
}
