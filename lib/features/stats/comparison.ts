import type { UsageFilter } from '../../index/usage.ts';
import type { SessionScope } from '../../sessions/scope.ts';
import { startOf } from '../../usage/calendar.ts';
import type { Periods } from '../../usage/periods.ts';
import { groupsOf, totalsOf, usageRowsOf, type Group, type Totals, type UsageRow } from '../../usage/totals.ts';
import { countUsage } from './count.ts';

export interface ComparedGroup extends Group {
  readonly previous: Totals;
}

/** A period's work beside that of the period before. */
export interface Comparison extends Periods {
  readonly totals: Totals;
  readonly previous: Totals;
  /** The costliest first, and then those with work in the period before only. */
  readonly branches: readonly ComparedGroup[];
  readonly authors: readonly ComparedGroup[];
}

const USUAL_DAYS = 30;

/** `rows` are all that `filter` matches. */
export async function compare(
  scope: SessionScope,
  filter: UsageFilter,
  rows: readonly UsageRow[],
): Promise<Comparison> {
  const periods = periodsOf(filter, rows);
  const start = Date.parse(periods.since);
  const latest = filter.since ? rows : rows.filter(({ subtotal }) => subtotal.time >= start);
  const earlier = usageRowsOf(
    await countUsage(scope, { ...filter, since: periods.previous_since, until: periods.since }),
  );
  const comparedBy = (by: 'branch' | 'author'): ComparedGroup[] => {
    const [now, before] = [groupsOf(latest, by), groupsOf(earlier, by)];
    const [present, past] = [now, before].map((groups) => new Map(groups.map(({ key, ...totals }) => [key, totals])));
    const none = totalsOf([]);
    const keys = new Set([...now, ...before].map(({ key }) => key));
    return Array.from(keys, (key) => ({ key, ...(present?.get(key) ?? none), previous: past?.get(key) ?? none }));
  };
  return {
    ...periods,
    totals: totalsOf(latest),
    previous: totalsOf(earlier),
    branches: comparedBy('branch'),
    authors: comparedBy('author'),
  };
}

/** The filter's own period or, if it has no start, the days up to the last one with any work. */
function periodsOf({ since, until }: UsageFilter, rows: readonly UsageRow[]): Periods {
  const last = rows.reduce((time, { subtotal }) => Math.max(time, subtotal.time), 0) || Date.now();
  const start = since ? Date.parse(since) : startOf('day', last, 1 - USUAL_DAYS);
  const limit = until ? Date.parse(until) : undefined;
  const end = since ? (limit ?? Date.now()) : Math.min(limit ?? Infinity, startOf('day', last, 1));
  const earliest = since ? Math.max(0, start - Math.max(0, end - start)) : startOf('day', start, -USUAL_DAYS);
  const moment = (time: number): string => new Date(time).toISOString();
  return { previous_since: moment(earliest), since: moment(start), until: moment(end) };
}
