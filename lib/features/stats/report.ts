import type { SessionScope } from '../../sessions/scope.ts';
import { compareText, groupBy } from '../../support/collections.ts';
import type { Frequencies, UsageFilter } from '../../index/usage.ts';
import { DAY_MS } from '../../support/durations.ts';
import { nameOf, startOf, weekdayOf, type Period } from '../../usage/calendar.ts';
import {
  groupsOf,
  usageRowsOf,
  totalsOf,
  type Group,
  type SessionUsage,
  type UsageRow,
  type Totals,
} from '../../usage/totals.ts';
import { compare, type Comparison } from './comparison.ts';
import { countUsage } from './count.ts';
import { countFrequencies } from './frequencies.ts';

export interface Report extends Frequencies {
  readonly totals: Totals;
  /** The first and last day with any work. */
  readonly span?: readonly [string, string];
  /** What one bar of a chart stands for. */
  readonly period: Period;
  /** Every period of the span, the idle ones too. */
  readonly periods: readonly Group[];
  /** Each with its own totals for the periods in which it was used. */
  readonly models: readonly (Group & { readonly periods: readonly Group[] })[];
  readonly agents: readonly Group[];
  readonly branches: readonly Group[];
  readonly authors: readonly Group[];
  readonly repositories: readonly Group[];
  /** Turns in each hour of the week, from Monday's first. */
  readonly hours: readonly number[];
  /** The latest first. */
  readonly sessions: readonly (Totals & { readonly session: SessionUsage['session'] })[];
}

export async function readReport(
  scope: SessionScope,
  filter: UsageFilter,
): Promise<{ report: Report; comparison: Comparison }> {
  const usage = await countUsage(scope, filter);
  const report = reportOf(usage, await countFrequencies(scope, filter, usage));
  return { report, comparison: await compare(scope, filter, usageRowsOf(usage)) };
}

export function reportOf(usage: readonly SessionUsage[], frequencies: Frequencies): Report {
  const rows = usageRowsOf(usage);
  const first = rows.reduce((time, { subtotal }) => Math.min(time, subtotal.time), Infinity);
  const last = rows.reduce((time, { subtotal }) => Math.max(time, subtotal.time), -Infinity);
  const period = periodFor((last - first) / DAY_MS);
  const byModel = groupBy(rows, ({ subtotal }) => subtotal.model);
  return {
    totals: totalsOf(rows),
    span: rows.length > 0 ? [nameOf('day', first), nameOf('day', last)] : undefined,
    period,
    periods: everyPeriod(groupsOf(rows, period), period, first, last),
    models: groupsOf(rows, 'model').map((model) => ({
      ...model,
      periods: groupsOf(byModel.get(model.key ?? '') ?? [], period),
    })),
    agents: groupsOf(rows, 'agent'),
    branches: groupsOf(rows, 'branch'),
    authors: groupsOf(rows, 'author'),
    repositories: groupsOf(rows, 'repository').filter(({ key }) => key !== null),
    hours: turnsByHour(rows),
    ...frequencies,
    sessions: usage
      .map((one) => ({ session: one.session, ...totalsOf(usageRowsOf([one])) }))
      .sort((a, b) => compareText(b.session.last_event_at, a.session.last_event_at)),
  };
}

/** The shortest period that keeps a chart to about a hundred bars. */
function periodFor(days: number): Period {
  if (days <= 100) return 'day';
  if (days <= 700) return 'week';
  return days <= 3000 ? 'month' : 'year';
}

function everyPeriod(groups: readonly Group[], period: Period, first: number, last: number): Group[] {
  const busy = new Map(groups.map((group) => [group.key, group]));
  const periods: Group[] = [];
  for (let time = startOf(period, first); time <= last; time = startOf(period, first, periods.length)) {
    const key = nameOf(period, time);
    periods.push(busy.get(key) ?? { key, ...totalsOf([]) });
  }
  return periods;
}

function turnsByHour(rows: readonly UsageRow[]): number[] {
  const hours = Array.from({ length: 7 * 24 }, () => 0);
  for (const { subtotal } of rows) {
    const date = new Date(subtotal.time);
    const hour = weekdayOf(date) * 24 + date.getHours();
    hours[hour] = (hours[hour] ?? 0) + subtotal.turns;
  }
  return hours;
}
