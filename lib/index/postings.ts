import * as v from 'valibot';
import { json, type Database } from '../support/sqlite/database.ts';
import { matching, type SessionFilter } from './filter.ts';
import { PARTS, type Part } from './full-text.ts';
import { TURNS_PER_SESSION } from './tables.ts';
import { IS_OWN } from './usage.ts';

// Which turns hold a phrase. A turn is named by its row in the full-text tables. Many numbers come back as one JSON
// array, because each cell that leaves SQLite costs more than finding it.

/** A query in the syntax of FTS5, on one table. */
export interface Lookup {
  readonly part: Part;
  readonly match: string;
}

const Numbers = json(v.array(v.number()));
const ROW = `own.session * ${TURNS_PER_SESSION} + own.number`;

const FoundTurn = v.object({ turn: v.number(), stem: v.string(), is_editing: v.number(), is_own: v.number() });
export type FoundTurn = v.InferOutput<typeof FoundTurn>;

export function countRows(database: Database, part: Part): number {
  return database.column(v.number(), `SELECT count(*) FROM ${part}_docsize`)[0] ?? 0;
}

export function countMatches(database: Database, { part, match }: Lookup): number {
  return database.column(v.number(), `SELECT count(*) FROM ${part}(?)`, [match])[0] ?? 0;
}

/** The BM25 scores that FTS5 gives to the matching turns: to those `among` some, or to the `most` that came last. */
export function findScores(
  database: Database,
  { part, match }: Lookup,
  { among, most = -1 }: { among?: readonly number[]; most?: number },
): Map<number, number> {
  // Whole numbers are much quicker to print than fractions.
  const sql = `WITH found AS MATERIALIZED (
      SELECT rowid AS turn, bm25(${part}, ${Object.values(PARTS[part]).join()}) AS score FROM ${part}(?1)
      WHERE ?2 IS NULL OR +rowid IN (SELECT value FROM json_each(?2)) ORDER BY rowid DESC LIMIT ?3)
    SELECT json_group_array(turn), json_group_array(CAST(score * -1e12 AS INTEGER)) FROM found`;
  const [turns = [], scores = []] = database.column(Numbers, sql, [match, among ? JSON.stringify(among) : null, most]);
  return new Map(turns.map((turn, index) => [turn, (scores[index] ?? 0) / 1e12]));
}

/** The turns of the matching sessions that were under way in the filter's time. */
export function findTurns(database: Database, filter: SessionFilter): number[] {
  const { where, values } = matching(filter);
  const sql = `SELECT json_group_array(${ROW}) FROM sessions JOIN turns own ON own.session = id
    WHERE ${where} AND own.ended_at >= :from AND own.at < :to`;
  return database.column(Numbers, sql, { ...values, ':from': filter.since ?? '', ':to': filter.until ?? '~' }).flat();
}

export function describeTurns(database: Database, turns: readonly number[]): FoundTurn[] {
  const sql = `SELECT json_group_array(
      json_object('turn', value, 'stem', stem, 'is_editing', is_editing, 'is_own', ${IS_OWN}))
    FROM json_each(?) CROSS JOIN turns own
      ON own.session = value / ${TURNS_PER_SESSION} AND own.number = value % ${TURNS_PER_SESSION}
    JOIN sessions ON sessions.id = own.session`;
  return database.column(json(v.array(FoundTurn)), sql, [JSON.stringify(turns)]).flat();
}

/** The numbers of the turns that a fork copied. */
export function findCopiedTurns(database: Database, stem: string): number[] {
  const sql = `SELECT number FROM turns own JOIN sessions ON id = own.session WHERE stem = ? AND NOT ${IS_OWN}`;
  return database.column(v.number(), sql, [stem]);
}
