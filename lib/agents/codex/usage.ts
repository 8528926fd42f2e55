import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import { someNumber, someText, tryParse } from '../payload.ts';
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
const TokenCount = v.object({ info: v.object({ total_token_usage: Usage, last_token_usage: Usage }) });

export function usageDrafts(type: string, payload: unknown, memory: Memory): Draft[] {
  if (type === 'token_usage_record') {
    const record = tryParse(UsageRecord, payload);
    if (!record) return [];
    memory.hasUsageRecords = true;
    const id = record.response_id ?? idAt(record.thread_token_usage ?? record.usage, memory);
    return [draftOf(id, record.usage, record.model ?? memory.model)];
  }
  const info = type === 'token_count' && !memory.hasUsageRecords ? tryParse(TokenCount, payload)?.info : undefined;
  if (!info) return [];
  const { input_tokens, output_tokens } = info.total_token_usage;
  // The same count comes again with each update of the rate limits, and at the start of the next turn.
  if (memory.counted === input_tokens + output_tokens) return [];
  memory.counted = input_tokens + output_tokens;
  return [draftOf(idAt(info.total_token_usage, memory), info.last_token_usage, memory.model)];
}

/** Older rollouts give a call no id. Its turn and the running totals stand in, and are the same in a fork's copy. */
function idAt(totals: v.InferOutput<typeof Usage>, { turn, thread }: Memory): string {
  return `${turn ?? thread}:${totals.input_tokens}:${totals.output_tokens}`;
}

function draftOf(id: string, usage: v.InferOutput<typeof Usage>, model: string | undefined): Draft {
  const { cached_input_tokens: cache_read = 0, cache_write_input_tokens: cache_write = 0 } = usage;
  const input = Math.max(0, usage.input_tokens - cache_read - cache_write);
  return {
    id: `usage:${id}`,
    kind: 'usage',
    model,
    tokens: { input, output: usage.output_tokens, cache_read, cache_write },
  };
}
