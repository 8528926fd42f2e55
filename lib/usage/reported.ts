import type { AgentTraceEvent, Tokens } from '../model/event.ts';
import { costOf } from './prices.ts';

/** Tokens as the input tokens that would cost as much, by the ratios that are usual. */
function weightOf({ input, output, cache_read, cache_write }: Tokens): number {
  return input + 5 * output + 0.1 * cache_read + 1.25 * cache_write;
}

/**
 * Prices the model calls of a session, in US dollars. What the agent reported comes before the table of list prices.
 * A model's running total is shared out by the calls' tokens, and gives a rate for later calls that have no list price.
 */
export function pricerOf(events: readonly AgentTraceEvent[]): (model: string, call: AgentTraceEvent) => number | null {
  const rates = new Map<string, { readonly at: string; readonly rate: number }>();
  for (const { at, billed = [] } of events) {
    for (const { model, tokens, cost_usd } of billed) {
      if (weightOf(tokens) > 0) rates.set(model, { at, rate: cost_usd / weightOf(tokens) });
    }
  }
  return (model, call) => {
    if (call.cost_usd !== undefined) return call.cost_usd;
    const latest = rates.get(model);
    const share = latest && call.tokens ? latest.rate * weightOf(call.tokens) : null;
    return latest && call.at <= latest.at ? share : (costOf(model, call) ?? share);
  };
}
