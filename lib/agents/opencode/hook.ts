import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import type { Draft, HookReading } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { lenient, parsePayload, requiredText, someNumber, someText } from '../payload.ts';
import { between } from '../tags.ts';
import { pathsOf } from './tools.ts';

type Fields = Record<string, unknown>;

/** What libra's plugin sends: OpenCode's own message and parts, under the session that a person started. */
const readPayload = (raw: unknown) =>
  parsePayload(
    v.object({
      sessionID: requiredText,
      subagent: someText,
      directory: someText,
      time: someNumber,
      title: someText,
      /** The first message of those that an undo took back. */
      undone: someText,
      message: lenient(v.custom<Fields>(isObject)),
      parts: lenient(v.array(v.custom<Fields>(isObject))),
    }),
    raw,
  );

type Payload = ReturnType<typeof readPayload>;

/** A part that is written whole, such as a `!command`'s, may get its id just after it ends. */
const CLOCK_SLACK_MS = 50n;

export function readHook(verb: HookVerb, raw: unknown): HookReading {
  const payload = readPayload(raw);
  const { sessionID, subagent, directory: cwd, time: at, message } = payload;
  const model = fieldOf(message, 'modelID') ?? fieldOf(message?.model, 'modelID');
  return {
    sessionId: sessionID,
    cwd,
    transcripts: [],
    drafts: draftsOf(verb, payload).map((draft) => ({ subagent, model, cwd, ...draft, at: draft.at ?? at })),
  };
}

function draftsOf(verb: HookVerb, { subagent, title, undone, message, parts = [] }: Payload): Draft[] {
  if (title !== undefined) return [{ kind: 'title', text: title, reason: 'agent' }];
  if (undone !== undefined)
    return [{ id: `withdrawal:${undone}`, kind: 'withdrawal', from_prompt: `prompt:${undone}` }];
  if (verb === 'prompt') return promptDrafts(message, subagent ? [] : parts);
  if (verb !== 'tool-use') return [{ kind: verb }];
  if (isCopy(message, numberOf(message?.time, 'completed'))) return [];
  return [...parts.flatMap((part) => partDrafts(part, message)), ...usageDrafts(message)];
}

/**
 * A fork announces its original's messages and parts again, under new ids. An id holds the time at which it was made,
 * in 36 bits, so a copy is one that had ended before it got its id.
 */
function isCopy(thing: Fields | undefined, endedAt: number | undefined): boolean {
  const madeAt = /^(?:msg|prt)_([\da-f]{9})[\da-f]{3}\w{14}$/.exec(fieldOf(thing, 'id') ?? '')?.[1];
  if (madeAt === undefined || endedAt === undefined || !Number.isSafeInteger(endedAt)) return false;
  return BigInt.asIntN(36, BigInt(`0x${madeAt}`) - BigInt(endedAt)) > CLOCK_SLACK_MS;
}

function promptDrafts(message: Fields | undefined, parts: readonly Fields[]): Draft[] {
  const typed = parts.filter(({ type, synthetic }) => type === 'text' && synthetic !== true);
  if (typed.length === 0) return [];
  return [{ id: idOf('prompt', message), kind: 'prompt', text: typed.map((part) => fieldOf(part, 'text')).join('\n') }];
}

function partDrafts(part: Fields, message: Fields | undefined): Draft[] {
  if (part.type === 'tool' && isObject(part.state))
    return isCopy(part, numberOf(part.state.time, 'end')) ? [] : [toolDraft(part, part.state)];
  const text = fieldOf(part, 'text');
  if (!text?.trim()) return [];
  const kind = part.type === 'reasoning' ? 'reasoning' : message?.summary === true ? 'notice' : 'reply';
  return [{ id: idOf(kind, part), kind, text, at: numberOf(part.time, 'start') }];
}

/** The part names the event, because some providers number their calls from 1 again after each resume. */
function toolDraft(part: Fields, state: Fields): Draft {
  const exit_code = numberOf(state.metadata, 'exit');
  const output = fieldOf(state, 'output', 'error');
  const tool = {
    id: fieldOf(part, 'callID') ?? '',
    name: fieldOf(part, 'tool'),
    input: state.input,
    output: (part.tool === 'task' && between(output ?? '', 'task_result')) || output,
    exit_code,
    failed: state.status === 'error' || Boolean(exit_code) || undefined,
    subagent: fieldOf(state.metadata, 'sessionId'),
  };
  return {
    id: idOf('tool', part),
    kind: 'tool-use',
    tool,
    paths: pathsOf(state.input),
    at: numberOf(state.time, tool.output === undefined ? 'start' : 'end'),
  };
}

function usageDrafts(message: Fields | undefined): Draft[] {
  if (!isObject(message?.tokens)) return [];
  const { tokens: reported } = message;
  const count = (from: unknown, name: string): number => numberOf(from, name) ?? 0;
  const tokens = {
    input: count(reported, 'input'),
    output: count(reported, 'output') + count(reported, 'reasoning'),
    cache_read: count(reported.cache, 'read'),
    cache_write: count(reported.cache, 'write'),
  };
  // OpenCode says 0 where it knows no price, as under a subscription.
  const cost_usd = numberOf(message, 'cost') || undefined;
  return [{ id: idOf('usage', message), kind: 'usage', tokens, cost_usd }];
}

function idOf(prefix: string, thing: unknown): string | undefined {
  const id = fieldOf(thing, 'id');
  return id && `${prefix}:${id}`;
}

function numberOf(thing: unknown, name: string): number | undefined {
  const value = isObject(thing) ? thing[name] : undefined;
  return typeof value === 'number' ? value : undefined;
}
