import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import { lenient, someNumber, someText } from '../payload.ts';

const counts = {
  input_tokens: someNumber,
  output_tokens: someNumber,
  cache_read_input_tokens: someNumber,
  cache_creation_input_tokens: someNumber,
  cache_creation: lenient(v.object({ ephemeral_1h_input_tokens: someNumber })),
};

const Iteration = v.object({ type: someText, model: someText, ...counts });

export const Usage = v.object({ ...counts, iterations: lenient(v.array(Iteration)) });
type Usage = v.InferOutput<typeof Usage>;

/** The steps of a request that its own counts leave out, each with the name of its side conversation. */
const BILLED_APART = new Map<string | undefined, string>([
  ['advisor_message', 'advisor'],
  ['compaction', 'compaction'],
]);

/** One draft for each model call that a request was billed for. */
export function usageDrafts(request: string, model: string | undefined, usage: Usage): Draft[] {
  const drafts = [callDraft(`usage:${request}`, model, usage)];
  for (const [index, step] of (usage.iterations ?? []).entries()) {
    const subagent = BILLED_APART.get(step.type);
    if (subagent) drafts.push({ ...callDraft(`usage:${request}:${index}`, step.model ?? model, step), subagent });
  }
  return drafts;
}

function callDraft(id: string, model: string | undefined, usage: Omit<Usage, 'iterations'>): Draft {
  const tokens = {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cache_read: usage.cache_read_input_tokens ?? 0,
    cache_write: usage.cache_creation_input_tokens ?? 0,
  };
  const cache_write_1h = usage.cache_creation?.ephemeral_1h_input_tokens || undefined;
  return { id, kind: 'usage', model, tokens, cache_write_1h };
}
