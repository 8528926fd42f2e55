import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { memoryOpener } from '../jsonl/memory.ts';
import { someNumber, someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { between } from '../tags.ts';
import { timeOf } from '../time.ts';
import { pathsIn } from '../view-paths.ts';
import { subagentAt } from './home.ts';
import { viewTool } from './tools.ts';

/**
 * Lines have no ids, and earlier ones go when a conversation is summarised or a prompt is edited. So a line's place is
 * the minute of its prompt, the number of that prompt within the minute, and the number of the line within the turn.
 */
const Memory = v.object({ minute: someText, prompt: someNumber, line: someNumber });
type Memory = v.InferOutput<typeof Memory>;

const openMemory = memoryOpener(Memory);

const Message = v.object({
  role: v.picklist(['user', 'assistant']),
  message: v.object({ content: v.union([v.string(), v.array(v.unknown())]) }),
});

const TurnEnd = v.object({ type: v.literal('turn_ended'), status: someText, error: someText });

/** Cursor leaves this where it has taken out the model's reasoning. */
const HIDDEN = /(?:^|\n)\[REDACTED\]\s*$/;

export const isMessage = (record: unknown): boolean => v.is(Message, record);
export const isTurnEnd = (record: unknown): boolean => v.is(TurnEnd, record);

export function readRecord(record: unknown, _seq: number, saved: ReaderMemory, path: string): Draft[] {
  const memory = openMemory(saved);
  const subagent = subagentAt(path)?.subagent;
  return draftsOf(record, memory, subagent).map((draft) => ({ ...draft, at: memory.minute, undated: true, subagent }));
}

function draftsOf(record: unknown, memory: Memory, subagent: string | undefined): Draft[] {
  const turn = (): string => `${subagent ?? ''}@${memory.minute ?? ''}#${memory.prompt ?? 0}`;
  const { role, message } = tryParse(Message, record) ?? {};
  if (!message) return stopDrafts(record, turn());
  const text = role === 'user' ? textOf(message.content) : '';
  const query = between(text, 'user_query');
  if (query !== undefined) {
    startTurn(text.slice(0, text.indexOf('<user_query>')), memory);
    if (subagent) return [{ id: `notice:${turn()}`, kind: 'notice', reason: 'task', text: query }];
    return [{ id: `prompt:${turn()}`, kind: 'prompt', text: query || '[attachment]' }];
  }
  const place = `${turn()}.${(memory.line = (memory.line ?? 0) + 1)}`;
  if (role === 'user') return said('notice', place, text);
  return [message.content].flat().flatMap((block, index) => blockDrafts(`${place}.${index}`, block));
}

/** The time is written as in `Friday, Oct 2, 2026, 10:24 AM (UTC-4)`. Older versions give none. */
function startTurn(preamble: string, memory: Memory): void {
  const minute = timeOf(between(preamble, 'timestamp')?.replaceAll(/[()]/g, '')) ?? memory.minute;
  memory.prompt = minute === memory.minute ? (memory.prompt ?? 0) + 1 : 1;
  memory.minute = minute;
  memory.line = 0;
}

function blockDrafts(place: string, block: unknown): Draft[] {
  if (isObject(block) && block.type === 'tool_use') {
    const tool = { id: '', name: fieldOf(block, 'name'), input: block.input };
    return [{ id: `tool:${place}`, kind: 'tool-use', tool, paths: pathsIn(viewTool(tool)) }];
  }
  const text = (typeof block === 'string' ? block : fieldOf(block, 'text'))?.replace(HIDDEN, '').trim();
  return said('reply', place, text);
}

function stopDrafts(record: unknown, turn: string): Draft[] {
  const { status, error } = tryParse(TurnEnd, record) ?? {};
  if (status !== 'error' && status !== 'aborted') return [];
  return [{ id: `stop:${turn}`, kind: 'stop', reason: status === 'error' ? 'error' : 'interrupted', text: error }];
}
