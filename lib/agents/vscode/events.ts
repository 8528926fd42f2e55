// The transcript that the agent writes for hooks. It is up to date at each hook, but has no model, tokens or results.
// Its prompts and replies are provisional, because the editor's own history has them under other ids.
import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import type { RecordKeeper } from '../jsonl/format.ts';
import { lenient, someFlag, someNumber, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { callDraft } from './calls.ts';

export const EventMemory = v.object({
  /** Where the latest prompt is, until the next record shows whether it is new. */
  prompt: someNumber,
  /** A transcript that is begun in the middle of a chat starts with a copy of the earlier turns. */
  isCopy: someFlag,
  /** The calls whose subagents are running, and how many of those have yet to be given their task. */
  subagents: lenient(v.array(v.string())),
  untasked: someNumber,
});
type EventMemory = v.InferOutput<typeof EventMemory>;

const Event = v.object({
  type: v.string(),
  id: v.string(),
  timestamp: v.string(),
  data: v.custom<Record<string, unknown>>(isObject),
});
type Event = v.InferOutput<typeof Event>;

export function isEvent(record: unknown): boolean {
  return /^(?:session|user|assistant|tool)\./.test(tryParse(Event, record)?.type ?? '');
}

/** The session that a transcript's first record names. */
export function sessionOfStart(record: unknown): string | undefined {
  const data = tryParse(Event, record)?.data;
  return data && 'vscodeVersion' in data ? fieldOf(data, 'sessionId') : undefined;
}

export function readEvent(record: unknown, memory: EventMemory, keeper: RecordKeeper): Draft[] {
  const event = tryParse(Event, record);
  if (!event) return [];
  if (event.type === 'user.message') {
    if (memory.untasked) return taskDrafts(event, memory);
    Object.assign(memory, { prompt: keeper.keep(), isCopy: false, subagents: [] });
    return [];
  }
  // The model calls of a copied turn are numbered like `0.1`.
  memory.isCopy ||= fieldOf(event.data, 'turnId')?.includes('.');
  const prompt = memory.prompt === undefined ? undefined : tryParse(Event, keeper.recall(memory.prompt));
  memory.prompt = undefined;
  if (memory.isCopy) return [];
  const drafts = draftsOf(event, memory).map((draft) => ({ ...draft, at: event.timestamp }));
  return prompt ? [...messageDrafts('prompt', prompt), ...drafts] : drafts;
}

function messageDrafts(kind: string, { id, timestamp, data }: Event): Draft[] {
  return said(kind, id, fieldOf(data, 'content')).map((draft) => ({ ...draft, provisional: true, at: timestamp }));
}

/** The prompt hook fires for a subagent's task too. A prompt that matches the hook's is what lets it be retracted. */
function taskDrafts(event: Event, memory: EventMemory): Draft[] {
  const { subagents = [], untasked = 1 } = memory;
  memory.untasked = untasked - 1;
  return messageDrafts('prompt', event).flatMap((prompt) => [
    prompt,
    { id: prompt.id, kind: 'retracted', provisional: true, at: Date.parse(event.timestamp) + 1 },
    { id: `task:${event.id}`, kind: 'notice', reason: 'task', text: prompt.text, subagent: subagents.at(-untasked) },
  ]);
}

function draftsOf(event: Event, memory: EventMemory): Draft[] {
  const { type, data } = event;
  const { subagents = [], untasked = 0 } = memory;
  const [id, name] = [fieldOf(data, 'toolCallId') ?? '', fieldOf(data, 'toolName')];
  const subagent = name === 'runSubagent' || subagents.includes(id) ? undefined : subagents.at(-1);
  switch (type) {
    case 'assistant.message': {
      const reasoning = said('reasoning', event.id, fieldOf(data, 'reasoningText'));
      return [...reasoning, ...messageDrafts('reply', event)].map((draft) => ({ ...draft, subagent }));
    }
    case 'tool.execution_start':
      if (name === 'runSubagent') Object.assign(memory, { subagents: [...subagents, id], untasked: untasked + 1 });
      return [{ ...callDraft({ id, name, input: data.arguments }), subagent }];
    case 'tool.execution_complete':
      memory.subagents = subagents.filter((call) => call !== id);
      memory.untasked = Math.min(untasked, memory.subagents.length);
      return data.success === false ? [{ ...callDraft({ id, failed: true }), subagent }] : [];
    default:
      return [];
  }
}
