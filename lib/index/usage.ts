import * as v from 'valibot';
import { Summary } from '../model/summary.ts';
import { slotOf } from '../usage/calendar.ts';
import { Subtotal, subtotalsOf, type UsageContext, type UsageItem } from '../usage/subtotals.ts';
import type { SessionUsage } from '../usage/totals.ts';
import { json, type Database } from '../support/sqlite/database.ts';
import { matching, type SessionFilter } from './filter.ts';

/** Only what was done by this agent and author, between these times, on this branch. */
export type UsageFilter = Pick<SessionFilter, 'agent' | 'author' | 'since' | 'until' | 'branch'>;

export interface IndexedUsage extends SessionUsage {
  /** How many of the session's records or segments could not be read. */
  readonly skipped: number;
}

export interface KeyedItem extends UsageItem {
  /** Equal for an event and for any copy of it. */
  readonly key: number;
}

/** How often a file was edited or a tool called, and in how many sessions. */
const Frequency = v.object({ name: v.string(), times: v.number(), sessions: v.number() });
export type Frequency = v.InferOutput<typeof Frequency>;

export interface Frequencies {
  readonly files: readonly Frequency[];
  readonly tools: readonly Frequency[];
}

const SessionRow = v.object({
  id: v.number(),
  session: json(Summary),
  skipped: v.number(),
  subtotals: json(v.array(Subtotal)),
});

const ItemRow = v.object({
  ...v.pick(Subtotal, ['time', 'model', 'branch', 'cost']).entries,
  ...Subtotal.entries.tokens.entries,
  key: v.number(),
  calls: v.nullable(v.number()),
  kind: v.picklist(['turn', 'tool', 'call']),
});

/** The condition that the row `own`, which has an item's `session` and `key`, is no copy of another session's. */
export const IS_OWN = 'NOT EXISTS (SELECT 1 FROM copies WHERE copies.session = own.session AND copies.key = own.key)';

/** What the matching sessions did, with nothing counted twice. */
export function findUsage(database: Database, filter: UsageFilter): IndexedUsage[] {
  const { where, values } = matching(filter);
  const [from, to] = spanOf(filter);
  const isWanted = wantedBy(filter);
  const sql = `SELECT id, summary AS session, skipped, subtotals FROM sessions JOIN subtotals ON subtotals.session = id
    WHERE ${where} ORDER BY stem`;
  return database.all(SessionRow, sql, values).flatMap(({ id, session, skipped, subtotals: all }) => {
    const isCutByFilter = all.some(({ time }) => [from, to].some((edge) => time < edge && time === slotOf(edge)));
    const subtotals = isCutByFilter ? subtotalsOf(ownItems(database, id).filter(isWanted)) : all.filter(isWanted);
    return subtotals.length > 0 || all.length === 0 ? { session, skipped, subtotals } : [];
  });
}

/** The matching items of one session, for telling what its versions in two repositories have in common. */
export function findItems(database: Database, stem: string, filter: UsageFilter): KeyedItem[] {
  const ids = database.column(v.number(), 'SELECT id FROM sessions WHERE stem = ?', [stem]);
  return ids.flatMap((id) => ownItems(database, id)).filter(wantedBy(filter));
}

/** A session's items without its copies. Each has the largest usage that any session reports, as a stream's may be cut. */
export function ownItems(database: Database, id: number): KeyedItem[] {
  const largest = Object.keys(Subtotal.entries.tokens.entries).map((name) => `ifnull(max(any.${name}), 0) AS ${name}`);
  const sql = `SELECT key, own.kind, own.time, own.model, own.branch, own.calls, max(any.cost) AS cost, ${largest.join()}
    FROM items own JOIN items any USING (key) WHERE own.session = ? AND ${IS_OWN} GROUP BY own.position`;
  return database.all(ItemRow, sql, [id]).map(({ key, kind, time, model, branch, calls, cost, ...tokens }) => ({
    key,
    kind,
    time,
    model,
    branch,
    calls,
    cost,
    tokens,
  }));
}

/** Of the matching sessions, or of those of them that have these `stems`. */
export function findFrequencies(database: Database, filter: UsageFilter, stems?: readonly string[]): Frequencies {
  const { where, values } = matching(filter);
  const [from, to] = spanOf(filter);
  const count = (name: string, tables: string): Frequency[] => {
    const sql = `SELECT ${name} AS name, count(*) AS times, count(DISTINCT own.session) AS sessions FROM ${tables}
      WHERE own.session IN (SELECT id FROM sessions WHERE ${where}
          AND (:stems IS NULL OR stem IN (SELECT value FROM json_each(:stems))))
        AND ${name} <> '' AND ${IS_OWN}
        AND time >= :from AND time < :to AND branch = ifnull(:only, branch)
      GROUP BY 1`;
    const only = {
      ':from': from,
      ':to': to,
      ':only': filter.branch ?? null,
      ':stems': stems ? JSON.stringify(stems) : null,
    };
    return database.all(Frequency, sql, { ...values, ...only });
  };
  return { files: count('value', 'items own, json_each(edited)'), tools: count('tool', 'items own') };
}

function wantedBy(filter: UsageFilter): (context: UsageContext) => boolean {
  const [from, to] = spanOf(filter);
  return ({ time, branch }) => time >= from && time < to && (filter.branch ?? branch) === branch;
}

function spanOf({ since, until }: UsageFilter): [from: number, to: number] {
  return [since === undefined ? -Infinity : Date.parse(since), until === undefined ? Infinity : Date.parse(until)];
}
