import * as v from 'valibot';
import type { ToolCall } from '../../model/event.ts';
import type { Draft } from '../agent.ts';
import { lenient, someNumber, someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { between } from '../tags.ts';
import { modelId } from './model.ts';
import { callOf } from './tools.ts';

type Memory = {
  /** The calls that the model has asked for. Their results follow as steps of their own, in order and with no id. */
  awaited?: string[];
  model?: string;
  /** The latest prompt's step and time, and how often the steps' numbers have started again. */
  prompt?: { index: number; at?: string };
  restarts?: number;
};

const Step = v.object({
  step_index: v.number(),
  type: v.string(),
  source: someText,
  status: someText,
  created_at: someText,
  content: someText,
  thinking: someText,
  model: someText,
  tool_calls: lenient(v.array(v.unknown())),
  input_tokens: someNumber,
  output_tokens: someNumber,
  cache_read_tokens: someNumber,
});
type Step = v.InferOutput<typeof Step>;

const QUIET = new Set(['CONVERSATION_HISTORY', 'EPHEMERAL_MESSAGE', 'CHECKPOINT', 'KNOWLEDGE_ARTIFACTS']);

const MODEL_CHANGE = /`Model Selection` from .{1,100}? to (.{1,100}?)\.(?:\s|$)/;
const SYSTEM_MESSAGE = /^\[Message\] timestamp=\S+ sender=(\S+) priority=\S+ content=/;
const TIMES = /^(?:(?:Created|Completed) At: .*\n)+/;
const COMMAND_END = /^\s*The command (?:completed successfully\.|failed with exit code: (-?\d+))\n?/;

export const isStep = (record: unknown): boolean => v.is(Step, record);

export const isKnown = (record: unknown): boolean => v.is(Step, record) && QUIET.has(record.type);

export function readStep(record: unknown, _seq: number, memory: Memory): Draft[] {
  const step = tryParse(Step, record);
  if (!step) return [];
  const drafts = draftsOf(step, placeOf(step, memory), memory);
  return drafts.map((draft) => ({ at: step.created_at, model: step.model ?? memory.model, ...draft }));
}

/** A step's number, made unique where a file goes back to numbers that it has used. */
function placeOf({ step_index: index, type, created_at: at }: Step, memory: Memory): string {
  if (type === 'USER_INPUT') {
    const { prompt, restarts = 0 } = memory;
    if (prompt && index <= prompt.index && at !== prompt.at) memory.restarts = restarts + 1;
    memory.prompt = { index, at };
  }
  return memory.restarts ? `${index}~${memory.restarts}` : String(index);
}

function draftsOf(step: Step, place: string, memory: Memory): Draft[] {
  const { type, content } = step;
  if (type === 'PLANNER_RESPONSE') return responseDrafts(step, place, memory);
  if (type === 'USER_INPUT' && content !== undefined) {
    // Only the settings that follow a request name the model.
    const trailer = content.slice(Math.max(0, content.lastIndexOf('</USER_REQUEST>')));
    memory.model = modelId(MODEL_CHANGE.exec(between(trailer, 'USER_SETTINGS_CHANGE') ?? '')?.[1]) ?? memory.model;
    return [{ id: `prompt:${place}`, kind: 'prompt', text: between(content, 'USER_REQUEST') ?? content.trim() }];
  }
  if (content && (type === 'SYSTEM_MESSAGE' || type === 'ERROR_MESSAGE'))
    return [{ id: `notice:${place}`, kind: 'notice', text: noticeText(content) }];
  const id = step.source === 'MODEL' ? memory.awaited?.shift() : undefined;
  return id === undefined ? [] : [{ id: `tool:${id}`, kind: 'tool-use', tool: { id, ...resultOf(step) } }];
}

/** A subagent's result, or a word from the system, without the sentence that tells the model whose it is not. */
function noticeText(content: string): string {
  const message = between(content.slice(Math.max(0, content.indexOf('\n<SYSTEM_MESSAGE>'))), 'SYSTEM_MESSAGE');
  return message?.replace(SYSTEM_MESSAGE, '$1: ') ?? content;
}

/** A command that fails is still `DONE`. Its result says so in a sentence, and has the output indented below that. */
function resultOf({ type, status, content = '' }: Step): Omit<ToolCall, 'id'> {
  const text = content.replace(TIMES, '');
  const [sentence, code = '0'] = (type === 'RUN_COMMAND' && COMMAND_END.exec(text)) || [];
  if (sentence === undefined) return { output: text, failed: status === 'ERROR' || undefined };
  const output = text.slice(sentence.length).replaceAll(/^\t+(?:Output|Stdout|Stderr):\n\t*/gm, '');
  return { output: output.trim(), exit_code: Number(code), failed: code !== '0' || undefined };
}

function responseDrafts(step: Step, place: string, memory: Memory): Draft[] {
  const { input_tokens: input, output_tokens: output = 0, cache_read_tokens: cache_read = 0 } = step;
  const calls = (step.tool_calls ?? []).map(callOf).map(({ tool, paths }, position) => {
    const id = `${place}.${position}`;
    return { id: `tool:${id}`, kind: 'tool-use', tool: { ...tool, id }, paths };
  });
  memory.awaited = calls.map(({ tool }) => tool.id);
  // Usage ids count once across sessions, so a step's number is not enough.
  const usage =
    input === undefined
      ? []
      : [
          {
            id: `usage:${step.created_at}:${place}:${input}`,
            kind: 'usage',
            tokens: { input, output, cache_read, cache_write: 0 },
          },
        ];
  return [...said('reasoning', place, step.thinking), ...said('reply', place, step.content), ...calls, ...usage];
}
