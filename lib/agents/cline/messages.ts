import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { withCacheApart } from '../cached-tokens.ts';
import { callFields, endedCall, startedCall } from '../calls.ts';
import { fieldOf, textOf } from '../content.ts';
import { forkDrafts } from '../forked.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { memoryOpener } from '../jsonl/memory.ts';
import { lenient, someNumber, someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { pathsIn } from '../view-paths.ts';
import { callsOf, partId, resultsOf } from './calls.ts';
import { manifestOf } from './manifest.ts';
import { viewTool } from './tools.ts';

type Block = Record<string, unknown>;

const Memory = v.object({
  ...callFields,
  subagent: someText,
  branch: someText,
  /** Each running call that is stored as several, and how many. */
  parts: v.optional(v.array(v.tuple([v.string(), v.number()])), () => []),
});
type Memory = v.InferOutput<typeof Memory>;

const openMemory = memoryOpener(Memory);

const Header = v.object({
  header: v.object({
    sessionId: v.string(),
    agent: v.string(),
    origin: lenient(v.object({ subagent: someText })),
  }),
});

const Message = v.object({
  id: v.string(),
  role: v.picklist(['user', 'assistant']),
  content: v.union([v.string(), v.array(v.unknown())]),
  ts: someNumber,
  modelInfo: lenient(v.object({ id: v.string() })),
  metadata: lenient(v.object({ kind: someText, displayRole: someText })),
  metrics: lenient(
    v.object({
      inputTokens: someNumber,
      outputTokens: someNumber,
      cacheReadTokens: someNumber,
      cacheWriteTokens: someNumber,
      cost: someNumber,
    }),
  ),
});
type Message = v.InferOutput<typeof Message>;

const WRAPPED = /^\s*<user_(input|command)(?: slash="([^"]*)"| [^>]*)?>([^]*)<\/user_\1>/;
const MODE_NOTICE = /<mode_notice>[^<]*<\/mode_notice>/g;
/** Cline sends these in a person's name. */
const MADE_UP = /^(?:\[TASK RESUMPTION\]|The user approved switching to act mode\.)/;

/** The session that a file's header names. A subagent's id starts with that of its session. */
export function sessionOf(record: unknown): string | undefined {
  return tryParse(Header, record)?.header.sessionId.split('__')[0];
}

export function isKnown(record: unknown): boolean {
  return v.is(Header, record) || v.is(Message, record);
}

export function readRecord(record: unknown, _seq: number, saved: ReaderMemory, path: string): Draft[] {
  const memory = openMemory(saved);
  const message = tryParse(Message, record);
  if (!message) return headerDrafts(record, memory, path);
  const { content, ts: at, modelInfo } = message;
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content.filter(isObject);
  const drafts = message.role === 'user' ? userDrafts(message, blocks, memory) : replyDrafts(message, blocks, memory);
  return drafts.map((draft) => ({ at, subagent: memory.subagent, model: modelInfo?.id, ...draft }));
}

function headerDrafts(record: unknown, memory: Memory, path: string): Draft[] {
  const header = tryParse(Header, record)?.header;
  if (!header) return [];
  memory.subagent = header.agent === 'lead' ? undefined : (header.origin?.subagent ?? header.sessionId);
  const metadata = memory.subagent ? undefined : manifestOf(path, header.sessionId)?.metadata;
  memory.branch = metadata?.git?.branch;
  return forkDrafts(metadata?.fork?.forkedFromSessionId);
}

function userDrafts({ id, metadata }: Message, blocks: readonly Block[], memory: Memory): Draft[] {
  if (metadata?.kind?.startsWith('compaction')) return [{ id: `compaction:${id}`, kind: 'compaction' }];
  const results = blocks.filter(({ type }) => type === 'tool_result').flatMap((block) => callEnds(block, memory));
  const text = blocks.flatMap((block) => (block.type === 'text' ? textOf(block.text) : [])).join('\n');
  if (text.trim() === '') return results;
  const typed = unwrapped(unwrapped(text));
  if (WRAPPED.test(text.replaceAll(MODE_NOTICE, '')) && !memory.subagent && !MADE_UP.test(typed)) {
    const git = memory.branch ? { branch: memory.branch } : undefined;
    return [...results, { id: `prompt:${id}`, kind: 'prompt', text: typed || '[attachment]', git }];
  }
  const reason = memory.subagent && !metadata ? 'task' : undefined;
  return [...results, { id: `notice:${id}`, kind: 'notice', text: typed, reason }];
}

/** A prompt is wrapped with its mode, and within that a slash command with its name. */
function unwrapped(wrapped: string): string {
  const text = wrapped.replaceAll(MODE_NOTICE, '');
  const [, , slash, body = text] = WRAPPED.exec(text) ?? [];
  return `${slash ? `/${slash}` : ''} ${body.trim()}`.trim();
}

function replyDrafts({ id, metadata, metrics }: Message, blocks: readonly Block[], memory: Memory): Draft[] {
  if (metadata?.displayRole === 'error')
    return [{ id: `stop:${id}`, kind: 'stop', reason: 'error', text: textOf(blocks) }];
  const drafts = blocks.flatMap((block, index) => blockDrafts(`${id}.${index}`, block, memory));
  if (!metrics) return drafts;
  const tokens = withCacheApart({
    input: metrics.inputTokens,
    output: metrics.outputTokens,
    cache_read: metrics.cacheReadTokens,
    cache_write: metrics.cacheWriteTokens,
  });
  return [...drafts, { id: `usage:${id}`, kind: 'usage', tokens, cost_usd: metrics.cost || undefined }];
}

function blockDrafts(place: string, block: Block, memory: Memory): Draft[] {
  if (block.type === 'thinking') return said('reasoning', place, fieldOf(block, 'thinking'));
  if (block.type !== 'tool_use') return said('reply', place, fieldOf(block, 'text'));
  const [id, name] = [fieldOf(block, 'id') ?? '', fieldOf(block, 'name') ?? ''];
  const calls = callsOf(id, name, block.input);
  if (calls.length > 1) memory.parts.push([id, calls.length]);
  const starts = calls.map((tool, index) => startedCall(tool, pathsIn(viewTool(tool)), `${place}.${index}`, memory));
  // An unattended run ends with this call in place of a last reply.
  return [...starts, ...said('reply', place, name === 'submit_and_exit' ? fieldOf(block.input, 'summary') : undefined)];
}

function callEnds(block: Block, memory: Memory): Draft[] {
  const id = fieldOf(block, 'tool_use_id') ?? '';
  const [, count = 1] = memory.parts.findLast(([call]) => call === id) ?? [];
  memory.parts = memory.parts.filter(([call]) => call !== id);
  const results = resultsOf(block.content, count, block.is_error ? textOf(block.content) : undefined);
  return results.flatMap((result, index) => endedCall({ id: partId(id, index), ...result }, memory));
}
