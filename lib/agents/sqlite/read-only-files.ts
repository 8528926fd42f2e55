import fs from 'node:fs';
import { ifExists } from '../../support/files.ts';

/**
 * Until the result is disposed, SQLite can read the database at `path` and can change nothing on the disk.
 *
 * node-sqlite3-wasm has no setting for that. Even to read, it makes a lock folder and a write-ahead log beside the
 * database, and on closing it empties the log, which the agent may be using. It reaches the disk only through these
 * functions of `node:fs`, so they are replaced. Nothing asynchronous may run meanwhile.
 */
export function readOnlyFiles(path: string): Disposable {
  const { openSync, mkdirSync, rmdirSync, unlinkSync, fsyncSync } = fs;
  const skip = (): undefined => undefined;
  Object.assign(fs, {
    // A missing log must still open. SQLite takes any file that is not a log, such as the database, for an empty one.
    openSync: (file: string) => ifExists(() => openSync(file, 'r')) ?? openSync(path, 'r'),
    mkdirSync: skip,
    rmdirSync: skip,
    unlinkSync: skip,
    fsyncSync: skip,
  });
  return { [Symbol.dispose]: () => void Object.assign(fs, { openSync, mkdirSync, rmdirSync, unlinkSync, fsyncSync }) };
}
