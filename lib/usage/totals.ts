import type { Tokens } from '../model/event.ts';
import { addTokens, NO_TOKENS, totalTokens } from '../model/tokens.ts';
import { compareText, groupBy } from '../support/collections.ts';
import type { About, Account } from './account.ts';
import { nameOf, type Period } from './calendar.ts';
import type { Grouping } from './groupings.ts';
import { addCosts, noWork, type Work } from './work.ts';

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

export interface Group extends Totals {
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

/** Some of one session's work. */
export interface Share {
  readonly about: About;
  readonly work: Work;
}

/** A session that did nothing of its own still counts as a session. */
export function sharesOf(accounts: readonly Pick<Account, 'about' | 'work'>[]): Share[] {
  return accounts.flatMap(({ about, work }) => {
    if (work.length > 0) return work.map((part) => ({ about, work: part }));
    const setting = {
      time: Date.parse(about.last_event_at),
      model: about.model ?? '',
      branch: about.branches[0] ?? '',
    };
    return { about, work: noWork(setting) };
  });
}

export function statsOf(shares: readonly Share[], by: Grouping): Stats {
  return { by, totals: totalsOf(shares), groups: groupsOf(shares, by) };
}

/** Periods come in order of time, and anything else with the dearest first. */
export function groupsOf(shares: readonly Share[], by: Grouping | Period): Group[] {
  const isPeriod = by === 'day' || by === 'week' || by === 'month' || by === 'year';
  const keyOf = isPeriod ? periodKey(by) : KEYS[by];
  const groups = Array.from(groupBy(shares, keyOf), ([key, members]) => ({
    key: key || null,
    ...(by === 'session' && { title: members[0]?.about.title }),
    ...totalsOf(members),
  }));
  return groups.sort((a, b) => (isPeriod ? 0 : dearestFirst(a, b)) || compareText(a.key ?? '', b.key ?? ''));
}

export function totalsOf(shares: readonly Share[]): Totals {
  const sessions = new Set<About>();
  const unpriced = new Set<string>();
  let [turns, tool_calls, model_calls] = [0, 0, 0];
  let tokens = NO_TOKENS;
  let cost: number | null = null;
  for (const { about, work } of shares) {
    sessions.add(about);
    turns += work.turns;
    tool_calls += work.tool_calls;
    model_calls += work.model_calls;
    tokens = addTokens(tokens, work.tokens);
    cost = addCosts(cost, work.cost);
    if (work.unpriced) unpriced.add(work.model || 'unknown');
  }
  const cost_usd = cost === null ? null : Math.round(cost * 1e9) / 1e9;
  const unpriced_models = [...unpriced].sort();
  return { sessions: sessions.size, turns, tool_calls, model_calls, tokens, cost_usd, unpriced_models };
}

function periodKey(period: Period): (share: Share) => string {
  const names = new Map<number, string>();
  return ({ work: { time } }) => {
    const name = names.get(time) ?? nameOf(period, time);
    names.set(time, name);
    return name;
  };
}

const KEYS: Readonly<Record<Exclude<Grouping, Period>, (share: Share) => string>> = {
  model: ({ work }) => work.model,
  branch: ({ work }) => work.branch,
  agent: ({ about }) => about.agent,
  author: ({ about }) => about.author ?? '',
  session: ({ about }) => about.id,
};

function dearestFirst(a: Totals, b: Totals): number {
  return (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || totalTokens(b.tokens) - totalTokens(a.tokens);
}
