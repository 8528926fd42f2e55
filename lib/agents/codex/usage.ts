import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import { withCacheApart } from '../cached-tokens.ts';
import { lenient, someNumber, someText, tryParse } from '../payload.ts';
import type { Memory } from './memory.ts';

const Usage = v.object({
  input_tokens: v.number(),
  cached_input_tokens: someNumber,
  cache_write_input_tokens: someNumber,
  output_tokens: v.number(),
});

const UsageRecord = v.object({
  response_id: someText,
  model: someText,
  usage: Usage,
  thread_token_usage: v.optional(Usage),
});
const TokenCount = v.object({
  info: v.object({ total_token_usage: lenient(Usage), last_token_usage: lenient(Usage) }),
});
type Usage = v.InferOutput<typeof Usage>;

/** What a migration calls a turn that had no id. */
const MADE_UP_TURN = /^rollout-\d+$/;

const NOTHING: Usage = { input_tokens: 0, output_tokens: 0 };

export function usageDrafts(type: string, payload: unknown, memory: Memory): Draft[] {
  if (type === 'token_usage_record') {
    const record = tryParse(UsageRecord, payload);
    if (!record) return [];
    memory.hasUsageRecords = true;
    const id = record.response_id ?? idAt(record.thread_token_usage ?? record.usage, memory);
    return [draftOf(id, record.usage, record.model ?? memory.model)];
  }
  return type === 'token_count' && !memory.hasUsageRecords ? countDrafts(payload, memory) : [];
}

/** A count has the call's usage, the running totals, or both. The earliest have the usage alone, with no `info`. */
function countDrafts(payload: unknown, memory: Memory): Draft[] {
  const info = tryParse(TokenCount, payload)?.info;
  const before = memory.counted ?? NOTHING;
  const last = info ? info.last_token_usage : tryParse(Usage, payload);
  const totals = info?.total_token_usage ?? (last && shifted(before, last, 1));
  // The same count comes again with each update of the rate limits, and at the start of the next turn.
  if (!totals || (totals.input_tokens === before.input_tokens && totals.output_tokens === before.output_tokens))
    return [];
  memory.counted = totals;
  const hasRestarted = totals.input_tokens < before.input_tokens;
  const usage = last ?? (hasRestarted ? totals : shifted(totals, before, -1));
  if (!MADE_UP_TURN.test(memory.turn ?? '')) return [draftOf(idAt(totals, memory), usage, memory.model)];
  // The call keeps the id that it had before the migration. The first reader gave it another.
  const id = idAt(totals, { ...memory, turn: undefined });
  return [{ id: `usage:${idAt(totals, memory)}`, kind: 'retracted' }, draftOf(id, usage, memory.model)];
}

function shifted(usage: Usage, by: Usage, sign: 1 | -1): Usage {
  const field = (name: keyof Usage): number => Math.max(0, (usage[name] ?? 0) + sign * (by[name] ?? 0));
  return {
    input_tokens: field('input_tokens'),
    cached_input_tokens: field('cached_input_tokens'),
    output_tokens: field('output_tokens'),
  };
}

/** Older rollouts give a call no id. Its turn and the running totals stand in, and are the same in a fork's copy. */
function idAt(totals: Usage, { turn, thread, startedAt }: Memory): string {
  return `${turn ?? thread ?? startedAt}:${totals.input_tokens}:${totals.output_tokens}`;
}

function draftOf(id: string, usage: Usage, model: string | undefined): Draft {
  const { cached_input_tokens: cache_read, cache_write_input_tokens: cache_write } = usage;
  return {
    id: `usage:${id}`,
    kind: 'usage',
    model,
    tokens: withCacheApart({ input: usage.input_tokens, output: usage.output_tokens, cache_read, cache_write }),
  };
}
