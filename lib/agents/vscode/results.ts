import * as v from 'valibot';
import { NO_TOKENS } from '../../model/tokens.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { lenient, someNumber, someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { callDraft } from './calls.ts';

/** What a request's result needs to know of it. */
export const RequestFacts = v.object({ id: v.string(), at: someNumber, model: someText });
export type RequestFacts = v.InferOutput<typeof RequestFacts>;

/** One model call. */
const Round = v.object({
  response: someText,
  timestamp: someNumber,
  toolCalls: v.optional(v.array(v.object({ id: v.string(), name: v.string(), arguments: someText })), []),
});

const Result = v.object({
  errorDetails: lenient(v.object({ code: someText, message: someText })),
  usage: lenient(v.object({ promptTokens: someNumber, completionTokens: someNumber })),
  metadata: lenient(
    v.object({
      toolCallRounds: lenient(v.array(Round)),
      toolCallResults: lenient(v.record(v.string(), v.unknown())),
      resolvedModel: someText,
      promptTokens: someNumber,
      outputTokens: someNumber,
    }),
  ),
});
type Result = v.InferOutput<typeof Result>;

/** All that followed a prompt, once its request has ended. `shown` is what the chat showed, if that is at hand. */
export function resultDrafts({ id, at, model }: RequestFacts, raw: unknown, shown: unknown): Draft[] {
  const result = tryParse(Result, raw);
  if (!result) return [];
  const { toolCallRounds, toolCallResults, resolvedModel } = result.metadata ?? {};
  const rounds = toolCallRounds ?? [{ response: markdownOf(shown), timestamp: undefined, toolCalls: [] }];
  const drafts = rounds.flatMap(({ response: text, timestamp, toolCalls }, index) => {
    const calls = toolCalls.map(({ id: call, name, arguments: json }) => {
      const output = toolCallResults?.[call];
      return callDraft({
        id: call,
        name,
        input: tryParseJson(json),
        output: output ? renderedText(output) : undefined,
      });
    });
    return [...said('reply', `${id}.${index}`, text), ...calls].map((draft) => ({ ...draft, at: timestamp ?? at }));
  });
  // A hook or the transcript knows better when each of these happened.
  const context = { model: model ?? resolvedModel, undated: true };
  return [...drafts, ...usageDrafts(id, result), ...stopDrafts(id, result)].map((draft) => ({ ...context, ...draft }));
}

/** The editor keeps the counts of a request's last model call only, and does not say what was cached. */
function usageDrafts(id: string, { usage, metadata }: Result): Draft[] {
  const input = usage?.promptTokens ?? metadata?.promptTokens;
  const output = usage?.completionTokens ?? metadata?.outputTokens ?? 0;
  return input === undefined ? [] : [{ id: `usage:${id}`, kind: 'usage', tokens: { ...NO_TOKENS, input, output } }];
}

function stopDrafts(id: string, { errorDetails: error }: Result): Draft[] {
  if (!error) return [];
  const ending = error.code === 'canceled' ? { reason: 'interrupted' } : { reason: 'error', text: error.message };
  return [{ id: `stop:${id}`, kind: 'stop', ...ending }];
}

function markdownOf(shown: unknown): string {
  const parts = [shown].flat().filter(isObject);
  return parts.map((part) => (part.kind === undefined ? fieldOf(part, 'value') : '')).join('');
}

/** A tool's result is text, or the tree of elements that the model's prompt was rendered from. */
function renderedText(node: unknown): string {
  if (typeof node === 'string') return node;
  if (Array.isArray(node)) return node.map(renderedText).join('');
  return isObject(node) ? renderedText(node.text ?? node.children ?? node.node ?? node.value ?? node.content) : '';
}
