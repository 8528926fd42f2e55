import * as v from 'valibot';
import { stemOf } from '../store/layout.ts';
import type { Database } from '../support/sqlite/database.ts';
import { sessionsSharingWith, settleCopies } from './forks.ts';
import { addTexts, deleteTexts } from './full-text.ts';
import type { SessionRows } from './rows.ts';

// Which sessions the index holds, and every change to them. Make changes inside `Database.write`.

/** Gives the index exactly these sessions, by stem. One that is new, or has another version now, is still to be read. */
export function setSessions(database: Database, versions: ReadonlyMap<string, string>, digest: string): void {
  const [known = ''] = database.column(
    v.string(),
    `SELECT ifnull(group_concat(stem || ' ' || version, ' '), '') FROM sessions`,
  );
  const fresh = new Map(versions);
  const stale: string[] = [];
  for (const [, stem = '', version] of known.matchAll(/(\S+) (\S+)/g)) {
    if (versions.get(stem) === version) fresh.delete(stem);
    else stale.push(stem);
  }
  removeSessions(database, stale);
  database.insert(
    'sessions',
    Array.from(fresh, ([stem, version]) => ({ stem, version, is_read: false })),
  );
  database.insert('listing', [{ digest }]);
}

/** For a forgotten session, which has nothing to put. */
export function markRead(database: Database, stem: string): void {
  database.run('UPDATE sessions SET is_read = 1 WHERE stem = ?', [stem]);
}

/** Adds whole sessions, each in place of any older version. */
export function putSessions(database: Database, sessions: readonly SessionRows[]): void {
  const touched = sessions.flatMap(({ version, summary, bornAt, skipped, lacksSegment, tables, texts }) => {
    const stem = stemOf(summary);
    const [known] = database.column(v.string(), 'SELECT version FROM sessions WHERE stem = ?', [stem]);
    if (known !== version) forgetListing(database);
    const sharers = deleteSession(database, stem);
    // A missing segment can come back while the commit stays the same, so a session with a gap is read again next time.
    const isRead = !lacksSegment;
    const { agent, last_event_at, housekeeping } = summary;
    const id = database.run(
      `INSERT INTO sessions (stem, version, is_read, is_listed, agent, last_event_at, born_at, skipped, summary)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      [stem, version, isRead, !housekeeping, agent, last_event_at, bornAt, skipped, JSON.stringify(summary)],
    );
    for (const [table, rows] of Object.entries(tables)) {
      database.insert(
        table,
        rows.map((row) => Object.assign(row, { session: id })),
      );
    }
    addTexts(database, id, texts);
    return [id, ...sharers];
  });
  settleCopies(database, touched);
}

export function removeSessions(database: Database, stems: readonly string[]): void {
  forgetListing(database);
  settleCopies(
    database,
    stems.flatMap((stem) => deleteSession(database, stem)),
  );
}

/** Gives the sessions that shared items with it, for which those may count now. */
function deleteSession(database: Database, stem: string): number[] {
  const [id] = database.column(v.number(), 'SELECT id FROM sessions WHERE stem = ?', [stem]);
  if (id === undefined) return [];
  const sharers = sessionsSharingWith(database, id);
  deleteTexts(database, id);
  database.run('DELETE FROM sessions WHERE id = ?', [id]);
  return sharers;
}

/** Makes the next reader compare the index with the refs. */
function forgetListing(database: Database): void {
  database.run('DELETE FROM listing');
}

/** The digest that `setSessions` was given, unless the sessions have changed since. */
export function listingDigest(database: Database): string | undefined {
  return database.column(v.string(), 'SELECT digest FROM listing')[0];
}

/** The stems of the sessions that are still to be read. */
export function unreadSessions(database: Database): string[] {
  return database.column(v.string(), 'SELECT stem FROM sessions WHERE is_read = 0');
}
