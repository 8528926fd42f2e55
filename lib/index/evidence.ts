import * as v from 'valibot';
import { CommitCall, Write, type Act } from '../evidence/evidence.ts';
import { foldPath } from '../evidence/keys.ts';
import type { Summary } from '../model/summary.ts';
import { Reason } from '../reasons/reason.ts';
import { findSummary } from './sessions.ts';
import { IS_OWN } from './usage.ts';
import { json, type Database, type Value } from '../support/sqlite/database.ts';

// What sessions wrote and committed. A session is named by its stem, and what a fork copied is left to the original.

export interface SessionAct<Kind extends Act> {
  readonly stem: string;
  readonly act: Kind;
}

const WrittenLines = v.object({
  stem: v.string(),
  /** When the session first wrote. */
  since: v.number(),
  /** Of its distinctive lines. */
  hashes: v.pipe(
    v.instance(Uint8Array),
    v.transform(({ buffer }) => new Int32Array(buffer)),
  ),
});
export type WrittenLines = v.InferOutput<typeof WrittenLines>;

/** A session that wrote or committed, with each turn's reason by its number. */
export interface Author extends Pick<Summary, 'agent' | 'id' | 'title'> {
  readonly reasons: ReadonlyMap<number, Reason>;
}

export function findWrittenLines(database: Database): WrittenLines[] {
  return database.all(WrittenLines, 'SELECT stem, since, hashes FROM written_lines JOIN sessions ON id = session');
}

/** The writes to files with this name, in any folder and any case. */
export function findWritesNamed(database: Database, name: string): SessionAct<Write>[] {
  return findActs(database, Write, 'writes', 'name = ?', [foldPath(name)]);
}

export function findWritesBy(database: Database, stem: string): SessionAct<Write>[] {
  return findActs(database, Write, 'writes', 'stem = ?', [stem]);
}

/** The `git commit` calls that were running at some time from `from` to `to`. */
export function findCommitCalls(database: Database, from: number, to: number): SessionAct<CommitCall>[] {
  return findActs(database, CommitCall, 'commit_calls', 'ended_at >= ? AND at <= ?', [from, to]);
}

export function findAuthor(database: Database, stem: string): Author {
  const { agent, id, title } = findSummary(database, stem);
  const sql = 'SELECT reason FROM reasons JOIN sessions ON id = session WHERE stem = ? ORDER BY number';
  const reasons = new Map(database.column(json(Reason), sql, [stem]).map((reason) => [reason.turn, reason]));
  return { agent, id, title, reasons };
}

function findActs<Kind extends Act>(
  database: Database,
  schema: v.GenericSchema<unknown, Kind>,
  table: string,
  where: string,
  values: Value[],
): SessionAct<Kind>[] {
  const sql = `SELECT stem, act FROM ${table} own JOIN sessions ON id = session WHERE ${where} AND ${IS_OWN}
    ORDER BY last_event_at, stem, own.rowid`;
  return database.all(v.object({ stem: v.string(), act: json(schema) }), sql, values);
}
