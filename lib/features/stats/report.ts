import { compareText, groupBy } from '../../support/collections.ts';
import type { About, Account } from '../../usage/account.ts';
import { nameOf, startOf, weekdayOf, type Period } from '../../usage/calendar.ts';
import { groupsOf, sharesOf, totalsOf, type Group, type Share, type Totals } from '../../usage/totals.ts';

/** How often a file was edited or a tool called, and in how many sessions. */
export interface Frequency {
  readonly name: string;
  readonly times: number;
  readonly sessions: number;
}

export interface Report {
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
  /** Turns in each hour of the week, from Monday's first. */
  readonly hours: readonly number[];
  /** The most frequent first. */
  readonly files: readonly Frequency[];
  readonly tools: readonly Frequency[];
  /** The latest first. */
  readonly sessions: readonly (Totals & { readonly about: About })[];
}

const DAY_MS = 86_400_000;

export function reportOf(accounts: readonly Account[]): Report {
  const shares = sharesOf(accounts);
  const first = shares.reduce((time, { work }) => Math.min(time, work.time), Infinity);
  const last = shares.reduce((time, { work }) => Math.max(time, work.time), -Infinity);
  const period = periodFor((last - first) / DAY_MS);
  const byModel = groupBy(shares, ({ work }) => work.model);
  return {
    totals: totalsOf(shares),
    span: shares.length > 0 ? [nameOf('day', first), nameOf('day', last)] : undefined,
    period,
    periods: everyPeriod(groupsOf(shares, period), period, first, last),
    models: groupsOf(shares, 'model').map((model) => ({
      ...model,
      periods: groupsOf(byModel.get(model.key ?? '') ?? [], period),
    })),
    agents: groupsOf(shares, 'agent'),
    branches: groupsOf(shares, 'branch'),
    authors: groupsOf(shares, 'author'),
    hours: turnsByHour(shares),
    ...frequencies(accounts),
    sessions: accounts
      .map((account) => ({ about: account.about, ...totalsOf(sharesOf([account])) }))
      .sort((a, b) => compareText(b.about.last_event_at, a.about.last_event_at)),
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

function turnsByHour(shares: readonly Share[]): number[] {
  const hours = Array.from({ length: 7 * 24 }, () => 0);
  for (const { work } of shares) {
    const date = new Date(work.time);
    const hour = weekdayOf(date) * 24 + date.getHours();
    hours[hour] = (hours[hour] ?? 0) + work.turns;
  }
  return hours;
}

function frequencies(accounts: readonly Account[]): Pick<Report, 'files' | 'tools'> {
  const files = new Map<string, Frequency>();
  const tools = new Map<string, Frequency>();
  for (const account of accounts) {
    const calls = account.entries().filter(({ kind }) => kind === 'tool');
    addSession(
      files,
      calls.flatMap(({ edited = [] }) => edited),
    );
    addSession(
      tools,
      calls.map(({ tool = '' }) => tool),
    );
  }
  const ranked = (counts: Map<string, Frequency>): Frequency[] =>
    [...counts.values()].sort((a, b) => b.times - a.times || compareText(a.name, b.name));
  return { files: ranked(files), tools: ranked(tools) };
}

function addSession(counts: Map<string, Frequency>, names: readonly string[]): void {
  for (const [name, uses] of groupBy(names.filter(Boolean), (name) => name)) {
    const { times = 0, sessions = 0 } = counts.get(name) ?? {};
    counts.set(name, { name, times: times + uses.length, sessions: sessions + 1 });
  }
}
