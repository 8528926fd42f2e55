// Windows refuses to replace a file that is read-only, or to replace or remove one that another program has open.
// Editors, indexers and virus scanners open files all the time, but only for a moment.
import { chmodSync, lstatSync, renameSync, rmSync, type PathLike } from 'node:fs';
import { hasCode } from '../model/errors.ts';
import { IS_WINDOWS } from './system.ts';

const PATIENCE_MS = 3000;
const PAUSE_MS = 20;

export function isInUse(error: unknown): boolean {
  return IS_WINDOWS && hasCode(error, 'EPERM', 'EACCES', 'EBUSY');
}

/** Runs a file operation again, for a few seconds, while its file is in use. */
export function patiently<Result>(operation: () => Result): Result {
  for (const deadline = Date.now() + PATIENCE_MS; ; pause(PAUSE_MS)) {
    try {
      return operation();
    } catch (error) {
      if (!isInUse(error) || Date.now() > deadline) throw error;
    }
  }
}

/** Blocks this thread. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Renames a file, over any that has the new name. */
export function moveFile(from: PathLike, to: PathLike): void {
  const replaced = IS_WINDOWS ? lstatSync(to, { throwIfNoEntry: false }) : undefined;
  const isReadOnly = replaced !== undefined && replaced.isFile() && (replaced.mode & 0o200) === 0;
  if (isReadOnly) chmodSync(to, 0o666);
  try {
    patiently(() => renameSync(from, to));
  } catch (error) {
    if (isReadOnly) chmodSync(to, replaced.mode);
    throw error;
  }
}

/** Does nothing if the file is not there. */
export function removeFile(path: PathLike): void {
  patiently(() => rmSync(path, { force: true }));
}

/** Removes a file, or a folder with all that it holds. */
export function removeTree(path: string): void {
  patiently(() => rmSync(path, { recursive: true, force: true }));
}
