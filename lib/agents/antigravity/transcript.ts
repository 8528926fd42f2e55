import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import { lenient, someNumber, someText, tryParse } from '../payload.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { callOf } from './tools.ts';

type Memory = {
  /** The calls that the model has asked for. Their results follow as steps of their own, in order and with no id. */
  awaited?: string[];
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

export const source = jsonlSource({
  // Early versions write it after the stop, and no hook ends a session.
  lagMs: 3000,

  // Only the folder that it is in names its conversation.
  identify({ path, head }) {
    const sessionId = /([^\\/]+)[\\/](?:\.system_generated[\\/]logs[\\/])?[^\\/]+$/.exec(path)?.[1];
    return sessionId !== undefined && head.some((record) => v.is(Step, record)) ? { sessionId } : undefined;
  },

  // Nothing in a transcript says which project it is from.
  locate: () => [],

  read(record, _seq, memory: Memory) {
    const step = tryParse(Step, record);
    return step ? draftsOf(step, memory).map((draft) => ({ at: step.created_at, model: step.model, ...draft })) : [];
  },
});

function draftsOf(step: Step, memory: Memory): Draft[] {
  const { step_index: index, content = '' } = step;
  if (step.type === 'USER_INPUT') {
    const [start, end] = [content.indexOf('<USER_REQUEST>'), content.lastIndexOf('</USER_REQUEST>')];
    const text = start < 0 || end < start ? content : content.slice(start + '<USER_REQUEST>'.length, end);
    return [{ id: `prompt:${index}`, kind: 'prompt', text: text.trim() }];
  }
  if (step.type === 'PLANNER_RESPONSE') return responseDrafts(step, memory);
  const id = step.source === 'MODEL' ? memory.awaited?.shift() : undefined;
  if (id === undefined) return [];
  return [
    { id: `tool:${id}`, kind: 'tool-use', tool: { id, output: content, failed: step.status === 'ERROR' || undefined } },
  ];
}

function responseDrafts(step: Step, memory: Memory): Draft[] {
  const { step_index: index, input_tokens: input, output_tokens: output = 0, cache_read_tokens: cache_read = 0 } = step;
  const said = (kind: string, text: string | undefined): Draft[] =>
    text?.trim() ? [{ id: `${kind}:${index}`, kind, text }] : [];
  const calls = (step.tool_calls ?? []).map(callOf).map(({ tool, paths }, position) => {
    const id = `${index}.${position}`;
    return { id: `tool:${id}`, kind: 'tool-use', tool: { ...tool, id }, paths };
  });
  memory.awaited = calls.map(({ tool }) => tool.id);
  // Usage ids count once across sessions, so a step's number is not enough.
  const usage =
    input === undefined
      ? []
      : [
          {
            id: `usage:${step.created_at}:${index}:${input}`,
            kind: 'usage',
            tokens: { input, output, cache_read, cache_write: 0 },
          },
        ];
  return [...said('reasoning', step.thinking), ...said('reply', step.content), ...calls, ...usage];
}
