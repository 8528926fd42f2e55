import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { AgentTraceEvent } from '../model/event.ts';
import { totalTokens } from '../model/tokens.ts';
import { slotOf } from './calendar.ts';

// Only the table that ships inside the package is used. Its updater, which would fetch a newer one, is never called.

type ModelCall = Pick<AgentTraceEvent, 'at' | 'tokens' | 'cache_write_1h' | 'calls'>;

/** Providers whose names for a model do not say who they are. */
const RESELLERS = [
  { name: /^(?:[a-z-]+\.)?anthropic\./, providerId: 'aws' },
  { name: /^[\w-]+\/./, providerId: 'openrouter' },
];

/** The package takes 0.1 ms to price a call, so it is asked only for the rates, once per model and time slot. */
const known = new Map<string, ModelPrice | undefined>();

/** What a model call, or a total of several, cost in US dollars at the list prices of its time; null if the model has no known price. */
export function costOf(model: string, { at, tokens, cache_write_1h = 0, calls = 1 }: ModelCall): number | null {
  const prices = model && tokens && pricesOf(model, Date.parse(at));
  if (!prices) return null;
  // A long context moves the whole call to a dearer tier. A total does not tell whether any of its calls had one.
  const context = calls > 1 ? 0 : totalTokens(tokens) - tokens.output;
  const input = rateOf(prices.input_mtok, context);
  const write = rateOf(prices.cache_write_mtok, context) ?? input;
  if (input === undefined || write === undefined) return null;
  const keptLong = Math.min(cache_write_1h, tokens.cache_write);
  const millionths =
    tokens.input * input +
    tokens.output * (rateOf(prices.output_mtok, context) ?? 0) +
    tokens.cache_read * (rateOf(prices.cache_read_mtok, context) ?? input) +
    (tokens.cache_write - keptLong) * write +
    keptLong * (rateOf(prices.cache_write_1h_mtok, context) ?? write);
  return millionths / 1e6;
}

function pricesOf(model: string, time: number): ModelPrice | undefined {
  const key = `${slotOf(time)} ${model}`;
  if (!known.has(key)) known.set(key, lookUp(model, new Date(time)));
  return known.get(key);
}

function lookUp(model: string, timestamp: Date): ModelPrice | undefined {
  const providerId = RESELLERS.find(({ name }) => name.test(model))?.providerId;
  const found =
    calcPrice({}, model, { timestamp, providerId }) ?? calcPrice({}, model.replace(/^[\w-]+\//, ''), { timestamp });
  return found?.model_price;
}

function rateOf(price: ModelPrice[string], context: number): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast(({ start }) => context > start)?.price ?? price.base;
}
