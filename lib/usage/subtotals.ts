import * as v from 'valibot';
import type { Tokens } from '../model/event.ts';
import { addTokens, NO_TOKENS, totalTokens } from '../model/tokens.ts';
import { slotOf } from './calendar.ts';

/** When something was done, by which model and on which branch. An unknown model or branch is empty. */
export interface UsageContext {
  /** In milliseconds. */
  readonly time: number;
  readonly model: string;
  readonly branch: string;
}

/** One thing that is counted: a turn, a tool call or a model call. */
export interface UsageItem extends UsageContext {
  readonly kind: 'turn' | 'tool' | 'call';
  readonly tokens?: Tokens;
  /** How many model calls it is the total of; one, if it does not say. */
  readonly calls?: number | null;
  /** In US dollars; null unless it is a call of a model with a known price. */
  readonly cost: number | null;
}

/** The sum of a session's items in one time slot, with one model, on one branch. */
export const Subtotal = v.object({
  time: v.number(),
  model: v.string(),
  branch: v.string(),
  turns: v.number(),
  tool_calls: v.number(),
  model_calls: v.number(),
  tokens: v.object({ input: v.number(), output: v.number(), cache_read: v.number(), cache_write: v.number() }),
  /** Null unless a call has a price. */
  cost: v.nullable(v.number()),
  /** How many calls used tokens that have no price. */
  unpriced_calls: v.number(),
});
export type Subtotal = v.InferOutput<typeof Subtotal>;

export function emptySubtotal({ time, model, branch }: UsageContext): Subtotal {
  const counts = { turns: 0, tool_calls: 0, model_calls: 0, tokens: NO_TOKENS, cost: null, unpriced_calls: 0 };
  return { time: slotOf(time), model, branch, ...counts };
}

export function subtotalsOf(items: readonly UsageItem[]): Subtotal[] {
  const slots = new Map<string, Subtotal>();
  for (const item of items) {
    const key = `${slotOf(item.time)}\0${item.model}\0${item.branch}`;
    const subtotal = slots.get(key) ?? emptySubtotal(item);
    slots.set(key, subtotal);
    count(item, subtotal);
  }
  return [...slots.values()];
}

function count({ kind, tokens = NO_TOKENS, calls, cost }: UsageItem, subtotal: Subtotal): void {
  if (kind === 'turn') subtotal.turns += 1;
  if (kind === 'tool') subtotal.tool_calls += 1;
  if (kind !== 'call') return;
  subtotal.model_calls += calls ?? 1;
  subtotal.tokens = addTokens(subtotal.tokens, tokens);
  subtotal.cost = addCosts(subtotal.cost, cost);
  if (cost === null && totalTokens(tokens) > 0) subtotal.unpriced_calls += 1;
}

/** The sum of what is known; null if nothing is. */
export function addCosts(a: number | null, b: number | null): number | null {
  return a === null ? b : a + (b ?? 0);
}
