import type { Tokens } from '../model/event.ts';
import { addTokens, NO_TOKENS, totalTokens } from '../model/tokens.ts';
import { slotOf } from './calendar.ts';

/** When and where something was done. An unknown model or branch is empty. */
interface Setting {
  /** In milliseconds. */
  readonly time: number;
  readonly model: string;
  readonly branch: string;
}

/** One thing that is counted. */
export interface Entry extends Setting {
  readonly kind: 'turn' | 'tool' | 'call';
  /** Equal for an entry and for a fork's copy of it. */
  readonly key: number;
  readonly tokens?: Tokens;
  /** Of a model call; null if its model has no known price. */
  readonly cost?: number | null;
  readonly tool?: string;
  readonly edited?: readonly string[];
}

/** The sum of a session's entries in one time slot, with one model, on one branch. */
export interface Work extends Setting {
  turns: number;
  tool_calls: number;
  model_calls: number;
  tokens: Tokens;
  /** Null unless a call has a price. */
  cost: number | null;
  /** Tokens were used that have no price. */
  unpriced: boolean;
}

export function noWork({ time, model, branch }: Setting): Work {
  return {
    time: slotOf(time),
    model,
    branch,
    turns: 0,
    tool_calls: 0,
    model_calls: 0,
    tokens: NO_TOKENS,
    cost: null,
    unpriced: false,
  };
}

export function workOf(entries: readonly Entry[]): Work[] {
  const slots = new Map<string, Work>();
  for (const entry of entries) {
    const key = `${slotOf(entry.time)}\0${entry.model}\0${entry.branch}`;
    const work = slots.get(key) ?? noWork(entry);
    slots.set(key, work);
    count(entry, work);
  }
  return [...slots.values()];
}

function count({ kind, tokens = NO_TOKENS, cost = null }: Entry, work: Work): void {
  if (kind === 'turn') work.turns += 1;
  if (kind === 'tool') work.tool_calls += 1;
  if (kind !== 'call') return;
  work.model_calls += 1;
  work.tokens = addTokens(work.tokens, tokens);
  work.cost = addCosts(work.cost, cost);
  work.unpriced ||= cost === null && totalTokens(tokens) > 0;
}

/** The sum of what is known; null if nothing is. */
export function addCosts(a: number | null, b: number | null): number | null {
  return a === null ? b : a + (b ?? 0);
}
