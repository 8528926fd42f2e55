import * as v from 'valibot';
import type { ToolCall } from '../model/event.ts';
import type { Draft } from './agent.ts';

// An agent that works with any provider passes on that provider's ids for tool calls. Most are random, and name the
// call for the hook and the transcript alike. Some providers count from 1, again after each resume and in each subagent.

const RANDOM = /[a-z\d]{12}/i;

/** The part of a reader's memory that pairs a counted call with its result. */
export const callFields = { running: v.optional(v.array(v.tuple([v.string(), v.string()])), () => []) };
type CallMemory = v.InferOutput<v.ObjectSchema<typeof callFields, undefined>>;

/** A hook's record of a call. If the id is only a count, it stands until the transcript's record replaces it. */
export function hookedCall(tool: ToolCall, paths: readonly string[]): Draft {
  const identity = RANDOM.test(tool.id) ? { id: `tool:${tool.id}` } : { provisional: true };
  return { kind: 'tool-use', ...identity, tool, paths };
}

/** A transcript's record of a call's start. `place` tells it from other calls with the same count. */
export function startedCall(tool: ToolCall, paths: readonly string[], place: string, memory: CallMemory): Draft {
  if (RANDOM.test(tool.id)) return hookedCall(tool, paths);
  memory.running.push([tool.id, `tool:${place}`]);
  return { id: `tool:${place}`, kind: 'tool-use', tool, paths };
}

export function endedCall(tool: ToolCall, { running }: CallMemory): Draft[] {
  if (RANDOM.test(tool.id)) return [{ id: `tool:${tool.id}`, kind: 'tool-use', tool }];
  const index = running.findLastIndex(([call]) => call === tool.id);
  return index < 0 ? [] : running.splice(index, 1).map(([, id]) => ({ id, kind: 'tool-use', tool }));
}
