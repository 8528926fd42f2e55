import * as v from 'valibot';
import type { SessionKey } from '../model/event.ts';
import { Summary } from '../model/summary.ts';
import { stemOf } from '../store/layout.ts';
import { json, type Database } from '../support/sqlite/database.ts';
import { matching, type SessionFilter } from './filter.ts';
import { sessionsSharingWith } from './forks.ts';

const LATEST_FIRST = 'ORDER BY last_event_at DESC, version DESC';

/** The latest first, without housekeeping. */
export function findSummaries(database: Database, filter: SessionFilter, limit?: number): Summary[] {
  const { where, values } = matching(filter);
  const sql = `SELECT summary FROM sessions WHERE ${where} AND is_listed ${LATEST_FIRST} LIMIT :limit`;
  return database.column(json(Summary), sql, { ...values, ':limit': limit ?? -1 });
}

export function findSummary(database: Database, stem: string): Summary {
  return v.parse(json(Summary), database.column(v.unknown(), 'SELECT summary FROM sessions WHERE stem = ?', [stem])[0]);
}

/** The latest first. It is much quicker than their summaries. */
export function findStems(database: Database, filter: SessionFilter, { onlyListed = false } = {}): string[] {
  const { where, values } = matching(filter);
  const sql = `SELECT stem FROM sessions WHERE ${where} ${onlyListed ? 'AND is_listed' : ''} ${LATEST_FIRST}`;
  return database.column(v.string(), sql, values);
}

export function countSessions(database: Database, filter: SessionFilter): number {
  const { where, values } = matching(filter);
  return database.column(v.number(), `SELECT count(*) FROM sessions WHERE ${where} AND is_listed`, values)[0] ?? 0;
}

/** The sessions that name this one as their origin. */
export function continuationsOf(database: Database, { id }: SessionKey): Summary[] {
  const sql = `SELECT summary FROM sessions WHERE summary ->> 'origin' = ? ${LATEST_FIRST}`;
  return database.column(json(Summary), sql, [id]);
}

/** The sessions that hold any of this one's events. */
export function sharersOf(database: Database, session: SessionKey): Summary[] {
  const own = database.column(v.number(), 'SELECT id FROM sessions WHERE stem = ?', [stemOf(session)]);
  const ids = JSON.stringify(own.flatMap((id) => sessionsSharingWith(database, id)));
  const sql = `SELECT summary FROM sessions WHERE id IN (SELECT value FROM json_each(?)) ${LATEST_FIRST}`;
  return database.column(json(Summary), sql, [ids]);
}

/** The sessions that may have copied this one: they hold an event of it that no session born before it has. */
export function forksOf(database: Database, session: SessionKey): Summary[] {
  const inherited = `SELECT 1 FROM items JOIN sessions older ON older.id = session
    WHERE key = own.key AND older.born_at < original.born_at`;
  const forks = `SELECT other.session FROM sessions original JOIN items own ON own.session = original.id
    JOIN items other ON other.key = own.key AND other.session <> original.id
    WHERE original.stem = ? AND NOT EXISTS (${inherited})`;
  const sql = `SELECT summary FROM sessions WHERE id IN (${forks}) ${LATEST_FIRST}`;
  return database.column(json(Summary), sql, [stemOf(session)]);
}

/** The stems of the sessions that hold one of these events, unless one that was born before `bornAt` holds it too. */
export function laterHoldersOf(database: Database, keys: readonly number[], bornAt: string): string[] {
  const inherited = `SELECT 1 FROM items JOIN sessions older ON older.id = session
    WHERE items.key = own.value AND older.born_at < ?`;
  const holders = `SELECT session FROM json_each(?) own JOIN items ON items.key = own.value WHERE NOT EXISTS (${inherited})`;
  return database.column(v.string(), `SELECT stem FROM sessions WHERE id IN (${holders})`, [
    JSON.stringify(keys),
    bornAt,
  ]);
}

/** The commits of which every record could be read, when they were put in the index. */
export function findWholeCommits(database: Database): string[] {
  const sql = 'SELECT json_group_array(version) FROM sessions WHERE is_read AND skipped = 0';
  return database.column(json(v.array(v.string())), sql).flat();
}
