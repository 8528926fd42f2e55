import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { between } from '../tags.ts';
import { timeOf } from '../time.ts';
import { pathsOf } from './tools.ts';

// A message and its parts reach libra from the plugin and from the database. Both are read here, so their ids agree.

/** The version of this reading, for `TranscriptSource.reader`. */
export const READER = 1;

export type Fields = Readonly<Record<string, unknown>>;
export const Fields = v.custom<Fields>(isObject);

export function modelOf(message: Fields | undefined): string | undefined {
  return fieldOf(message, 'modelID') ?? fieldOf(message?.model, 'modelID', 'id');
}

/**
 * What a person typed or, in a subagent, the task that it was given. Synthetic parts are the agent's own additions,
 * and hold the content of attached files, which no guard could trace to its path.
 */
export function promptDrafts(message: Fields | undefined, parts: readonly Fields[], inSubagent: boolean): Draft[] {
  const typed = parts.filter(({ synthetic }) => synthetic !== true);
  const said = typed.flatMap((part) => fieldOf(part, part.type === 'subtask' ? 'prompt' : 'text') || []);
  const text = (said.length > 0 ? said : typed.flatMap((part) => fieldOf(part, 'filename') ?? [])).join('\n');
  if (text === '') return [];
  if (inSubagent) return [{ id: idOf('notice', message), kind: 'notice', reason: 'task', text }];
  return [{ id: idOf('prompt', message), kind: 'prompt', text: unquoted(text) }];
}

/** The `run` command puts quotes around an argument that has a space, and a backslash before the quotes in it. */
function unquoted(text: string): string {
  const inside = text.slice(1, -1);
  const isQuoted = text === `"${inside}"` && inside.includes(' ') && !/(?<!\\)"/.test(inside);
  return isQuoted ? inside.replaceAll('\\"', '"') : text;
}

/** What one model call said, did and used. */
export function answerDrafts(message: Fields | undefined, parts: readonly Fields[]): Draft[] {
  return [...parts.flatMap((part) => partDrafts(part, message)), ...usageDrafts(message)];
}

function partDrafts(part: Fields, message: Fields | undefined): Draft[] {
  if (part.type === 'tool') return isObject(part.state) ? toolDrafts(part, part.state) : [];
  const text = fieldOf(part, 'text');
  // A synthetic part here is the program's own display, such as a spinner.
  if (!text?.trim() || part.synthetic === true) return [];
  const kind = part.type === 'reasoning' ? 'reasoning' : message?.summary === true ? 'notice' : 'reply';
  return [{ id: idOf(kind, part), kind, text, at: numberOf(part.time, 'start') }];
}

/** The part names the event, because some providers number their calls from 1 again after each resume. */
function toolDrafts(part: Fields, state: Fields): Draft[] {
  if (state.status === 'pending') return [];
  const exit_code = numberOf(state.metadata, 'exit');
  const output = fieldOf(state, 'output', 'error');
  const tool = {
    id: fieldOf(part, 'callID') ?? '',
    name: fieldOf(part, 'tool'),
    input: state.input,
    output: (part.tool === 'task' && between(output ?? '', 'task_result')) || output,
    exit_code,
    failed: state.status === 'error' || Boolean(exit_code) || undefined,
    subagent: fieldOf(state.metadata, 'sessionId', 'sessionID'),
  };
  const [at, ended_at] = [numberOf(state.time, 'start'), timeOf(numberOf(state.time, 'end'))];
  return [{ id: idOf('tool', part), kind: 'tool-use', tool, paths: pathsOf(tool), at, ended_at }];
}

export function usageDrafts(message: Fields | undefined): Draft[] {
  if (!isObject(message?.tokens)) return [];
  const { tokens: reported } = message;
  const count = (from: unknown, name: string): number => numberOf(from, name) ?? 0;
  const tokens = {
    input: count(reported, 'input'),
    output: count(reported, 'output') + count(reported, 'reasoning'),
    cache_read: count(reported.cache, 'read'),
    cache_write: count(reported.cache, 'write'),
  };
  // A `!command`, and a call that was refused or cut off, have a message with nothing counted.
  if (!Object.values(tokens).some(Boolean)) return [];
  // The cost is 0 where the agent knows no price, as under a subscription.
  const cost_usd = numberOf(message, 'cost') || undefined;
  return [{ id: idOf('usage', message), kind: 'usage', tokens, cost_usd, at: numberOf(message.time, 'completed') }];
}

/** A session is called by its time until the agent or a person names it. */
export const UNNAMED = /^New session - \d/;

export function titleDrafts(text: string | null | undefined, at: number): Draft[] {
  return !text || UNNAMED.test(text) ? [] : [{ id: `title:${at}`, kind: 'title', text, reason: 'agent', at }];
}

export function idOf(prefix: string, thing: unknown): string | undefined {
  const id = fieldOf(thing, 'id');
  return id && `${prefix}:${id}`;
}

export function numberOf(thing: unknown, name: string): number | undefined {
  const value = isObject(thing) ? thing[name] : undefined;
  return typeof value === 'number' ? value : undefined;
}
