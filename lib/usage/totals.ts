import type { Tokens } from '../model/event.ts';
import type { FromRepository, Summary } from '../model/summary.ts';
import { addTokens, NO_TOKENS, totalTokens } from '../model/tokens.ts';
import { compareText, groupBy } from '../support/collections.ts';
import { nameOf, type Period } from './calendar.ts';
import type { Grouping } from './groupings.ts';
import { addCosts, emptySubtotal, type Subtotal } from './subtotals.ts';

export interface Totals {
  readonly sessions: number;
  readonly turns: number;
  readonly tool_calls: number;
  readonly model_calls: number;
  readonly tokens: Tokens;
  /** Of the calls that have a price; null if none has. */
  readonly cost_usd: number | null;
  /** Models whose tokens are left out of the cost. */
  readonly unpriced_models: readonly string[];
}

export interface Group extends Totals, FromRepository {
  /** Null where it is not known. */
  readonly key: string | null;
  /** When grouped by session. */
  readonly title?: string;
}

export interface Stats {
  readonly by: Grouping;
  readonly totals: Totals;
  readonly groups: readonly Group[];
}

/** What one session did. */
export interface SessionUsage {
  readonly session: Summary & FromRepository;
  /** One names its repository only if that is not the session's. */
  readonly subtotals: readonly (Subtotal & FromRepository)[];
}

/** The unit that every grouping sorts and adds up. */
export interface UsageRow {
  readonly session: Summary & FromRepository;
  readonly subtotal: Subtotal & FromRepository;
}

/** A session that did nothing of its own gets an empty row, so that it still counts as a session. */
export function usageRowsOf(usage: readonly SessionUsage[]): UsageRow[] {
  return usage.flatMap(({ session, subtotals }) => {
    if (subtotals.length > 0) return subtotals.map((subtotal) => ({ session, subtotal }));
    const { last_event_at, model, branches } = session;
    const context = { time: Date.parse(last_event_at), model: model ?? '', branch: branches[0] ?? '' };
    return { session, subtotal: emptySubtotal(context) };
  });
}

export function statsOf(rows: readonly UsageRow[], by: Grouping): Stats {
  return { by, totals: totalsOf(rows), groups: groupsOf(rows, by) };
}

/** Periods come in order of time, and anything else with the dearest first. */
export function groupsOf(rows: readonly UsageRow[], by: Grouping | Period): Group[] {
  const isPeriod = by === 'day' || by === 'week' || by === 'month' || by === 'year';
  const keyOf = isPeriod ? periodKey(by) : KEYS[by];
  const groups = Array.from(groupBy(rows, keyOf), ([key, members]) => ({
    key: key || null,
    ...(by === 'session' && { title: members[0]?.session.title, repository: members[0]?.session.repository }),
    ...(by === 'repository' && { repository: key }),
    ...totalsOf(members),
  }));
  return groups.sort((a, b) => (isPeriod ? 0 : dearestFirst(a, b)) || compareText(a.key ?? '', b.key ?? ''));
}

export function totalsOf(rows: readonly UsageRow[]): Totals {
  const sessions = new Set<Summary>();
  const unpriced = new Set<string>();
  let [turns, tool_calls, model_calls] = [0, 0, 0];
  let tokens = NO_TOKENS;
  let cost: number | null = null;
  for (const { session, subtotal } of rows) {
    sessions.add(session);
    turns += subtotal.turns;
    tool_calls += subtotal.tool_calls;
    model_calls += subtotal.model_calls;
    tokens = addTokens(tokens, subtotal.tokens);
    cost = addCosts(cost, subtotal.cost);
    if (subtotal.unpriced_calls > 0) unpriced.add(subtotal.model || 'unknown');
  }
  const cost_usd = cost === null ? null : Math.round(cost * 1e9) / 1e9;
  const unpriced_models = [...unpriced].sort();
  return { sessions: sessions.size, turns, tool_calls, model_calls, tokens, cost_usd, unpriced_models };
}

function periodKey(period: Period): (row: UsageRow) => string {
  const names = new Map<number, string>();
  return ({ subtotal: { time } }) => {
    const name = names.get(time) ?? nameOf(period, time);
    names.set(time, name);
    return name;
  };
}

const KEYS: Readonly<Record<Exclude<Grouping, Period>, (row: UsageRow) => string>> = {
  model: ({ subtotal }) => subtotal.model,
  branch: ({ subtotal }) => subtotal.branch,
  agent: ({ session }) => session.agent,
  author: ({ session }) => session.author ?? '',
  session: ({ session }) => session.id,
  repository: ({ session, subtotal }) => subtotal.repository ?? session.repository ?? '',
};

function dearestFirst(a: Totals, b: Totals): number {
  return (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || totalTokens(b.tokens) - totalTokens(a.tokens);
}
