import * as v from 'valibot';
import { isSoundCount } from '../../model/tokens.ts';
import type { Draft } from '../agent.ts';
import { lenient, someFlag, someNumber, someText, tryParse } from '../payload.ts';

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

const Amount = v.optional(v.pipe(v.number(), v.check(isSoundCount)), 0);

const CostState = v.object({
  hasUnknownModelCost: someFlag,
  modelUsage: v.record(
    v.string(),
    v.object({
      inputTokens: Amount,
      outputTokens: Amount,
      cacheReadInputTokens: Amount,
      cacheCreationInputTokens: Amount,
      costUSD: Amount,
    }),
  ),
});

/** What Claude Code says that the session has cost so far, unless it had to guess a price. */
export function costDrafts(record: unknown, seq: number): Draft[] {
  const state = tryParse(CostState, record);
  if (!state || state.hasUnknownModelCost) return [];
  const billed = Object.entries(state.modelUsage)
    .filter(([, { costUSD }]) => costUSD > 0)
    .map(([model, used]) => ({
      // Replies name the model without the size of its context.
      model: model.replace(/\[\w+\]$/, ''),
      tokens: {
        input: used.inputTokens,
        output: used.outputTokens,
        cache_read: used.cacheReadInputTokens,
        cache_write: used.cacheCreationInputTokens,
      },
      cost_usd: used.costUSD,
    }));
  return billed.length > 0 ? [{ id: `cost:${seq}`, kind: 'cost', billed }] : [];
}
