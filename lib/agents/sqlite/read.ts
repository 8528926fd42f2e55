import { realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../model/errors.ts';
import { Database, isDatabaseError } from '../../support/sqlite/database.ts';
import { bytesBetween, unreadable, versionOfFile, withFile } from '../jsonl/file.ts';
import { readOnlyFiles } from './read-only-files.ts';

const MAGIC = 'SQLite format 3\0';
/** A log's header gets a new salt whenever the log starts again from its first page. */
const LOG_HEADER_BYTES = 32;
const ATTEMPTS = 5;
const PAUSE_MS = 50;

/** Whether a file starts as a database does. One that is still being made has only part of that start. */
export function isDatabase(path: string): boolean {
  const start = withFile(path, (fd) => bytesBetween(fd, 0, MAGIC.length).toString('latin1'));
  return start !== undefined && MAGIC.startsWith(start);
}

/** Changes with every write, whether it goes to the database or to its log. Undefined if there is no database. */
export function versionOfDatabase(path: string): string | undefined {
  const version = versionOfFile(path);
  return version && `${version} ${versionOfFile(logOf(path))}`;
}

/**
 * Runs `ask` on another program's database, with all that its write-ahead log has committed. `ask` may run again.
 *
 * No lock is taken, so the program is never held up. What it appends to the log meanwhile is not seen. If it moves the
 * log into the database or starts the log again, pages of two moments may have been mixed, and the answer is dropped.
 */
export async function readDatabase<Answer>(path: string, ask: (database: Database) => Answer): Promise<Answer> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const empty = await Database.open(':memory:');
    const before = checkpointOf(path);
    try {
      const answer = attachAndAsk(empty, realpathSync.native(path), ask);
      if (checkpointOf(path) === before) return answer;
    } catch (error) {
      if (!isDatabaseError(error)) throw error;
      if (checkpointOf(path) === before) throw notReadable(messageOf(error));
    }
    await sleep(attempt * PAUSE_MS);
  }
  throw notReadable('it keeps changing');
}

function attachAndAsk<Answer>(empty: Database, path: string, ask: (database: Database) => Answer): Answer {
  using _ = readOnlyFiles(path);
  using database = empty;
  // In this mode SQLite indexes the log in its own memory, and needs no `-shm` file.
  database.define('PRAGMA locking_mode = EXCLUSIVE');
  database.run('ATTACH ? AS history', [path]);
  return ask(database);
}

function checkpointOf(path: string): string {
  return `${versionOfFile(path)} ${withFile(logOf(path), (fd) => bytesBetween(fd, 0, LOG_HEADER_BYTES).toString('hex'))}`;
}

function logOf(path: string): string {
  return `${realpathSync.native(path)}-wal`;
}

function notReadable(reason: string): Error {
  return unreadable(`the database is being written or is damaged (${reason}); libra will try it again`);
}
