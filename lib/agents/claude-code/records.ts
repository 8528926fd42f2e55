import * as v from 'valibot';
import { totalTokens } from '../../model/tokens.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { lenient, someFlag, someNumber, someText, tryParse } from '../payload.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { classify, isAddition, withoutFraming } from './messages.ts';
import { pathsOf, resultText } from './tools.ts';

const Usage = v.object({
  input_tokens: someNumber,
  output_tokens: someNumber,
  cache_read_input_tokens: someNumber,
  cache_creation_input_tokens: someNumber,
  cache_creation: lenient(v.object({ ephemeral_1h_input_tokens: someNumber })),
});

const Message = v.object({
  id: someText,
  model: someText,
  content: v.optional(v.unknown()),
  stop_reason: someText,
  usage: lenient(Usage),
});

const Line = v.object({
  type: v.string(),
  subtype: someText,
  uuid: someText,
  timestamp: someText,
  cwd: someText,
  gitBranch: someText,
  promptId: someText,
  agentId: someText,
  isSidechain: someFlag,
  isMeta: someFlag,
  isCompactSummary: someFlag,
  isApiErrorMessage: someFlag,
  message: lenient(Message),
  toolUseResult: v.optional(v.unknown()),
  attachment: lenient(v.object({ type: v.literal('queued_command'), prompt: v.unknown(), commandMode: someText })),
  compactMetadata: v.optional(v.unknown()),
});
type Line = v.InferOutput<typeof Line>;

/** The kinds of record that can hold conversation. All others are bookkeeping. */
const READERS = new Map<unknown, (line: Line, id: string) => Draft[]>([
  ['user', userDrafts],
  ['assistant', assistantDrafts],
  ['attachment', queuedDrafts],
  ['system', systemDrafts],
]);

export function readRecord(record: unknown, seq: number, memory: ReaderMemory): Draft[] {
  const unwrapped = isObject(record) && record.type === 'progress' ? nestedRecord(record) : record;
  const reader = isObject(unwrapped) ? READERS.get(unwrapped.type) : undefined;
  const line = reader && tryParse(Line, unwrapped);
  if (!line) return [];

  const subagent = line.isSidechain ? (line.agentId ?? 'sidechain') : undefined;
  if (line.promptId && !subagent) memory.turn = line.promptId;
  const context = {
    at: line.timestamp,
    cwd: line.cwd,
    subagent,
    turn_id: subagent ? undefined : fieldOf(memory, 'turn'),
  };
  return reader(line, line.uuid ?? `${fieldOf(record, 'sessionId')}:${subagent ?? ''}:${seq}`)
    .filter((draft) => !repeatsUsage(draft, memory))
    .map((draft) => Object.assign(draft, context));
}

/** Each block of a reply is a line of its own, with the whole reply's usage. */
function repeatsUsage({ id, tokens }: Draft, memory: ReaderMemory): boolean {
  if (!tokens) return false;
  const before = memory.usage;
  memory.usage = `${id} ${totalTokens(tokens)}`;
  return memory.usage === before;
}

/** Versions up to early 2026 keep a subagent's messages inside `progress` records of the main transcript. */
function nestedRecord({ data, cwd, timestamp }: Record<string, unknown>): unknown {
  if (!isObject(data) || !isObject(data.message)) return undefined;
  return Object.assign({ timestamp, cwd }, data.message, { isSidechain: true, agentId: data.agentId });
}

function blocksOf(content: unknown): Record<string, unknown>[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isObject) : [];
}

function userDrafts(line: Line, id: string): Draft[] {
  const blocks = blocksOf(line.message?.content);
  const results = blocks.filter(({ type }) => type === 'tool_result');
  const drafts = results.flatMap((block) => resultDrafts(block, results.length === 1 ? line.toolUseResult : undefined));
  // A subagent's task is already in the call that started it.
  if (line.isMeta || line.isSidechain) return drafts;
  const said = blocks.filter(
    ({ type, text }) => type !== 'tool_result' && !(typeof text === 'string' && isAddition(text)),
  );
  return [...drafts, ...messageDrafts(textOf(said), line, id, Boolean(line.isCompactSummary) || results.length > 0)];
}

function queuedDrafts(line: Line, id: string): Draft[] {
  if (!line.attachment) return [];
  const { prompt, commandMode = 'prompt' } = line.attachment;
  return messageDrafts(textOf(prompt), line, id, commandMode !== 'prompt' || Boolean(line.isSidechain));
}

function messageDrafts(text: string, { gitBranch: branch }: Line, id: string, isAside: boolean): Draft[] {
  const message = classify(text);
  if (!message) return [];
  const kind = isAside && message.kind === 'prompt' ? 'notice' : message.kind;
  const git = kind === 'prompt' && branch && branch !== 'HEAD' ? { branch } : undefined;
  return [{ ...message, id: `${kind}:${id}`, kind, git }];
}

function resultDrafts(block: Record<string, unknown>, structured: unknown): Draft[] {
  const id = fieldOf(block, 'tool_use_id');
  if (!id) return [];
  const failed = block.is_error === true || undefined;
  const output = (failed ? undefined : resultText(structured)) ?? withoutFraming(textOf(block.content));
  const tool = { id, output, failed, subagent: fieldOf(structured, 'agentId') };
  return [{ id: `tool:${id}`, kind: 'tool-use', tool }];
}

function assistantDrafts({ message, isApiErrorMessage }: Line, id: string): Draft[] {
  if (!message) return [];
  const { model, usage } = message;
  const blocks = blocksOf(message.content);
  if (model === '<synthetic>') {
    return isApiErrorMessage ? [{ id: `stop:${id}`, kind: 'stop', reason: 'error', text: textOf(blocks) }] : [];
  }
  const final = message.stop_reason === 'end_turn' || undefined;
  const drafts = blocks.flatMap((block, index) =>
    blockDrafts(block, index === 0 ? id : `${id}:${index}`, model, final),
  );
  if (!usage) return drafts;
  const tokens = {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cache_read: usage.cache_read_input_tokens ?? 0,
    cache_write: usage.cache_creation_input_tokens ?? 0,
  };
  const cache_write_1h = usage.cache_creation?.ephemeral_1h_input_tokens || undefined;
  return [...drafts, { id: `usage:${message.id ?? id}`, kind: 'usage', model, tokens, cache_write_1h }];
}

function blockDrafts(block: Record<string, unknown>, id: string, model?: string, final?: boolean): Draft[] {
  const text = fieldOf(block, 'text', 'thinking');
  if (text?.trim()) {
    const isReply = block.type === 'text';
    return [
      isReply
        ? { id: `reply:${id}`, kind: 'reply', model, text, final }
        : { id: `reasoning:${id}`, kind: 'reasoning', model, text },
    ];
  }
  const callId = fieldOf(block, 'id');
  if (block.type !== 'tool_use' || !callId) return [];
  const tool = { id: callId, name: fieldOf(block, 'name'), input: block.input };
  return [{ id: `tool:${callId}`, kind: 'tool-use', model, tool, paths: pathsOf(tool.name, tool.input) }];
}

function systemDrafts({ subtype, compactMetadata }: Line, id: string): Draft[] {
  if (subtype !== 'compact_boundary') return [];
  return [{ id: `compaction:${id}`, kind: 'compaction', reason: fieldOf(compactMetadata, 'trigger') }];
}
