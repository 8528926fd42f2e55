import * as v from 'valibot';
import { compareText } from '../support/collections.ts';
import { subtotalsOf } from '../usage/subtotals.ts';
import type { Database } from '../support/sqlite/database.ts';
import { ownItems } from './usage.ts';

// A fork starts with a copy of its original's events. This is the one place that tells which events those are:
// stats, blame and forget all read its answer.

const Sharer = v.object({ id: v.number(), stem: v.string(), born_at: v.string(), diverged_at: v.number() });
type Sharer = v.InferOutput<typeof Sharer>;

const IS_SHARED = 'EXISTS (SELECT 1 FROM items other WHERE other.key = own.key AND other.session <> own.session)';

/** The other sessions that hold any of this one's prompts, tool calls or model calls. */
export function sessionsSharingWith(database: Database, id: number): number[] {
  const sql = `SELECT DISTINCT other.session FROM items own JOIN items other USING (key)
    WHERE own.session = ?1 AND other.session <> ?1`;
  return database.column(v.number(), sql, [id]);
}

/**
 * Works out again which items are copies, for these sessions and all that are linked to them by shared items.
 * The answer depends only on the sessions in the index, and not on the order in which they came.
 */
export function settleCopies(database: Database, changed: readonly number[]): void {
  const family = new Set(changed);
  const affected: Sharer[] = [];
  for (const id of family) {
    const sharers = sessionsSharingWith(database, id);
    for (const sharer of sharers) family.add(sharer);
    if (sharers.length > 0 || wasSharing(database, id)) affected.push(...describe(database, id));
  }
  const claimed = new Set<number>();
  for (const { id } of affected.sort(originalFirst)) {
    const shared = database.column(v.number(), `SELECT key FROM items own WHERE session = ? AND ${IS_SHARED}`, [id]);
    database.run('DELETE FROM copies WHERE session = ?', [id]);
    database.insert(
      'copies',
      shared.filter((key) => claimed.has(key)).map((key) => ({ session: id, key })),
    );
    for (const key of shared) claimed.add(key);
    const subtotals = JSON.stringify(subtotalsOf(ownItems(database, id)));
    database.insert('subtotals', [{ session: id, subtotals, is_shared: shared.length > 0 }]);
  }
}

/** Whether its sums were last worked out while it shared items. */
function wasSharing(database: Database, id: number): boolean {
  return database.column(v.number(), 'SELECT 1 FROM subtotals WHERE session = ? AND is_shared', [id]).length > 0;
}

function describe(database: Database, id: number): Sharer[] {
  const firstOwn = `SELECT time FROM items own WHERE session = ?1 AND NOT ${IS_SHARED} ORDER BY position LIMIT 1`;
  const sql = `SELECT id, stem, born_at, ifnull((${firstOwn}), 0) AS diverged_at FROM sessions WHERE id = ?1`;
  return database.all(Sharer, sql, [id]);
}

/** A copy keeps its times, so two sessions can seem born together. The original is then the first to go its own way. */
function originalFirst(a: Sharer, b: Sharer): number {
  return compareText(a.born_at, b.born_at) || a.diverged_at - b.diverged_at || compareText(a.stem, b.stem);
}
