// The editor's own history of a chat: a snapshot, then a line for each change. Older versions wrote one document.
import * as v from 'valibot';
import { NO_TOKENS } from '../../model/tokens.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { shortCheck } from '../jsonl/check.ts';
import { anything, lenient, someFlag, someNumber, someText, tryParse } from '../payload.ts';
import { RequestFacts, resultDrafts } from './results.ts';

/** By the index at which later changes find each. */
export const ChatMemory = v.object({ requests: v.optional(v.array(RequestFacts), () => []) });

const [SNAPSHOT, PUSH] = [0, 2];

/** `k` is the path of what changes and `v` its value. A push first cuts the list to the length `i`. */
const Change = v.object({
  kind: v.number(),
  k: v.optional(v.array(v.union([v.string(), v.number()])), []),
  v: anything,
  i: someNumber,
});

const Request = v.object({
  requestId: v.string(),
  message: v.object({ text: v.string(), parts: lenient(v.array(v.object({ kind: someText, text: someText }))) }),
  timestamp: someNumber,
  modelId: someText,
  isSystemInitiated: someFlag,
  completionTokens: someNumber,
  response: anything,
  result: anything,
});
type Request = v.InferOutput<typeof Request>;

export function isChatRecord(record: unknown): boolean {
  return v.is(Change, record) || (isObject(record) && isObject(record.header) && 'responderUsername' in record.header);
}

/** The session that a chat's first record names. */
export function sessionOfSnapshot(record: unknown): string | undefined {
  return fieldOf(tryParse(Change, record)?.v, 'sessionId');
}

/** The workspace that a request of this record ran in, for a chat that was copied out of the editor's folder. */
export function workspaceUriIn(record: unknown): string | undefined {
  const results = [...requestsIn(record).map(({ result }) => result), tryParse(Change, record)?.v].filter(isObject);
  const keys = results.map(({ metadata }) => fieldOf(metadata, 'globalContextCacheKey', 'cacheKey'));
  return keys.find((key) => /^file:[^,]+$/.test(key ?? ''));
}

export function requestsIn(record: unknown): Request[] {
  const change = tryParse(Change, record);
  const isPush = change?.kind === PUSH && change.k.join('/') === 'requests';
  const listed = isPush ? change.v : change?.kind === SNAPSHOT && isObject(change.v) ? change.v.requests : record;
  return [listed].flat().flatMap((request) => tryParse(Request, request) ?? []);
}

export function readChat(record: unknown, { requests: known }: v.InferOutput<typeof ChatMemory>): Draft[] {
  const { kind, k: [field, index, part] = [], v: value, i: kept } = tryParse(Change, record) ?? {};
  if (field === 'customTitle') return titleDrafts(value);
  if (field === 'requests' && typeof index === 'number') {
    const request = known[index];
    if (request && part === 'result') return resultDrafts(request, value, undefined);
    return request && part === 'completionTokens' ? outputDrafts(request, value) : [];
  }
  const [removed] = field === 'requests' && kept !== undefined ? known.splice(kept) : [];
  return [
    ...(removed ? [{ id: `withdrawal:${removed.id}`, kind: 'withdrawal', from_prompt: `prompt:${removed.id}` }] : []),
    ...requestsIn(record).flatMap((request) => requestDrafts(request, known)),
    ...titleDrafts(kind === SNAPSHOT ? fieldOf(value, 'customTitle') : undefined),
  ];
}

function requestDrafts(request: Request, known: RequestFacts[]): Draft[] {
  const { requestId: id, timestamp: at, modelId, message } = request;
  const model = modelId?.replace(/^copilot\//, '');
  const facts = { id, at, model: model === 'auto' ? undefined : model };
  known.push(facts);
  // Hooks are given the prompt without the participant and the command that it is addressed to.
  const parts = message.parts?.filter(({ kind }) => kind !== 'agent' && kind !== 'subcommand');
  const typed = parts?.map(({ text }) => text).join('');
  const kind = request.isSystemInitiated ? 'notice' : 'prompt';
  return [
    { id: `${kind}:${id}`, kind, at, model: facts.model, text: typed?.trim() || message.text },
    ...resultDrafts(facts, request.result, request.response),
    ...outputDrafts(facts, request.completionTokens),
  ];
}

/** Newer versions count the output of all a request's model calls. */
function outputDrafts({ id, model }: RequestFacts, output: unknown): Draft[] {
  if (typeof output !== 'number') return [];
  return [{ id: `usage:${id}`, kind: 'usage', model, tokens: { ...NO_TOKENS, output }, undated: true }];
}

function titleDrafts(text: unknown): Draft[] {
  return typeof text === 'string' ? [{ id: `title:${shortCheck(text)}`, kind: 'title', reason: 'agent', text }] : [];
}
