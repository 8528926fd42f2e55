import * as v from 'valibot';
import type { HookVerb } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import type { Draft, HookReading } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { lenient, parsePayload, requiredText, someNumber, someText } from '../payload.ts';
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
      message: lenient(v.custom<Fields>(isObject)),
      parts: lenient(v.array(v.custom<Fields>(isObject))),
    }),
    raw,
  );

export function readHook(verb: HookVerb, raw: unknown): HookReading {
  const { sessionID, subagent, directory: cwd, time: at, message, parts = [] } = readPayload(raw);
  const drafts =
    verb === 'prompt'
      ? promptDrafts(message, subagent ? [] : parts)
      : verb === 'tool-use'
        ? [...parts.flatMap((part) => partDrafts(part, message)), ...usageDrafts(message)]
        : [{ kind: verb }];
  const model = fieldOf(message, 'modelID') ?? fieldOf(message?.model, 'modelID');
  return {
    sessionId: sessionID,
    cwd,
    transcripts: [],
    drafts: drafts.map((draft) => ({ subagent, model, cwd, ...draft, at: draft.at ?? at })),
  };
}

function promptDrafts(message: Fields | undefined, parts: readonly Fields[]): Draft[] {
  const typed = parts.filter(({ type, synthetic }) => type === 'text' && synthetic !== true);
  if (typed.length === 0) return [];
  return [{ id: idOf('prompt', message), kind: 'prompt', text: typed.map((part) => fieldOf(part, 'text')).join('\n') }];
}

function partDrafts(part: Fields, message: Fields | undefined): Draft[] {
  if (part.type === 'tool' && isObject(part.state)) return [toolDraft(part, part.state)];
  const text = fieldOf(part, 'text');
  if (!text?.trim()) return [];
  const kind = part.type === 'reasoning' ? 'reasoning' : message?.summary === true ? 'notice' : 'reply';
  return [{ id: idOf(kind, part), kind, text, at: numberOf(part.time, 'start') }];
}

/** The part names the event, because some providers number their calls from 1 again after each resume. */
function toolDraft(part: Fields, state: Fields): Draft {
  const exit_code = numberOf(state.metadata, 'exit');
  const tool = {
    id: fieldOf(part, 'callID') ?? '',
    name: fieldOf(part, 'tool'),
    input: state.input,
    output: fieldOf(state, 'output', 'error'),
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
  return [{ id: idOf('usage', message), kind: 'usage', tokens }];
}

function idOf(prefix: string, thing: unknown): string | undefined {
  const id = fieldOf(thing, 'id');
  return id && `${prefix}:${id}`;
}

function numberOf(thing: unknown, name: string): number | undefined {
  const value = isObject(thing) ? thing[name] : undefined;
  return typeof value === 'number' ? value : undefined;
}
