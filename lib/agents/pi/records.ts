import { win32 } from 'node:path';
import * as v from 'valibot';
import type { ToolCall } from '../../model/event.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { branchFields, ROOT, withWithdrawal } from '../branches.ts';
import { callFields, endedCall, startedCall } from '../calls.ts';
import { fieldOf, textOf } from '../content.ts';
import { forkDrafts } from '../forked.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { memoryOpener } from '../jsonl/memory.ts';
import { anything, lenient, someFlag, someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { shellEscapeDrafts } from '../shell-escape.ts';
import { projectSlug } from './home.ts';
import { blocksOf, Message, promptOf, resultOf, saidIn, Usage, usageDrafts } from './messages.ts';
import { pathsOf, SCRIPT } from './tools.ts';

export const Header = v.object({
  type: v.literal('session'),
  id: v.pipe(v.string(), v.nonEmpty()),
  timestamp: v.string(),
  cwd: v.string(),
  /** The file that this one is a fork of. Version 1 calls it `branchedFrom`. */
  parentSession: someText,
  branchedFrom: someText,
});

const Entry = v.object({
  type: v.string(),
  id: someText,
  parentId: lenient(v.nullable(v.string())),
  timestamp: v.string(),
  message: lenient(Message),
  usage: lenient(Usage),
  model: someText,
  kind: someText,
  summary: someText,
  name: someText,
  content: anything,
  display: someFlag,
});
type Entry = v.InferOutput<typeof Entry>;

const Memory = v.object({
  ...branchFields,
  ...callFields,
  cwd: someText,
  model: someText,
  /** The entries before this time are a copy of a session in another directory. */
  foreignUntil: someText,
  /** The latest entry's time, and how many before it had the same. */
  time: someText,
  repeats: v.optional(v.number(), 0),
});
type Memory = v.InferOutput<typeof Memory>;
const memoryIn = memoryOpener(Memory);

/** The ways in which a message is cut off, in Pi's words and in libra's. */
const STOPS = new Map<unknown, string>([
  ['aborted', 'interrupted'],
  ['error', 'error'],
]);

const ROLES = new Set(['system', 'user', 'assistant', 'toolResult', 'bashExecution', 'custom', 'hookMessage']);
const QUIET =
  /^(?:session|session_info|custom|custom_message|label|usage|compaction|branch_summary|context_edit|\w+_change)$/;

export function isKnown(record: unknown): boolean {
  const entry = tryParse(Entry, record);
  return entry?.message ? ROLES.has(entry.message.role) : QUIET.test(entry?.type ?? '');
}

export function readRecord(record: unknown, _seq: number, saved: ReaderMemory): Draft[] {
  const memory = memoryIn(saved);
  const entry = tryParse(Entry, record);
  if (entry?.type === 'session') return headerDrafts(record, memory);
  if (!entry || entry.timestamp < (memory.foreignUntil ?? '')) return [];
  const { id, parentId, timestamp: at, message } = entry;
  if (message?.role === 'assistant') memory.model = message.responseModel ?? message.model;
  const drafts = draftsOf(entry, placeOf(entry, memory), memory).map((draft) => {
    const model = draft.kind === 'usage' || message?.role === 'assistant' ? (entry.model ?? memory.model) : undefined;
    return { at, cwd: memory.cwd, model, ...draft };
  });
  // `/tree` can go back to any entry, in the middle of a turn too. Version 1 has no tree.
  const parent = parentId === null ? ROOT : parentId;
  return id === undefined ? drafts : withWithdrawal({ id, parent }, drafts, memory, Infinity);
}

function headerDrafts(record: unknown, memory: Memory): Draft[] {
  const header = tryParse(Header, record);
  // In files that were joined, the next one starts at the root without taking anything back.
  memory.prompt = '';
  if (!header || memory.cwd !== undefined) return [];
  memory.cwd = header.cwd;
  const original = header.parentSession ?? header.branchedFrom;
  if (original === undefined) return [];
  const folder = win32.basename(win32.dirname(original));
  if (folder.startsWith('--') && folder !== `${projectSlug(header.cwd)}--`) memory.foreignUntil = header.timestamp;
  const origin = win32.basename(original, '.jsonl').replace(/^[^_]*_/, '');
  return forkDrafts(origin, header.timestamp);
}

/**
 * Names an entry by its times, which a fork's copy keeps. Its id would not do: it is too short to differ between all
 * sessions, and Pi makes one up for each entry of a version 1 file when it opens it.
 */
function placeOf({ timestamp, message }: Entry, memory: Memory): string {
  memory.repeats = timestamp === memory.time ? memory.repeats + 1 : 0;
  memory.time = timestamp;
  return [Date.parse(timestamp), message?.timestamp ?? 0, memory.repeats].join('-');
}

function draftsOf(entry: Entry, place: string, memory: Memory): Draft[] {
  const { type, message, usage, summary, name } = entry;
  if (message) return messageDrafts(message, place, memory);
  switch (type) {
    case 'compaction':
      return [
        { id: `compaction:${place}`, kind: type },
        ...noticeDrafts(summary, place),
        ...usageDrafts(usage, place, type),
      ];
    case 'branch_summary':
      return [...noticeDrafts(summary, place), ...usageDrafts(usage, place, 'branch summary')];
    case 'custom_message':
      return entry.display === false ? [] : noticeDrafts(entry.content, place);
    case 'session_info':
      return name ? [{ id: `title:${place}`, kind: 'title', text: name, reason: 'person' }] : [];
    default:
      return usageDrafts(usage, place, entry.kind ?? type);
  }
}

function noticeDrafts(content: unknown, place: string): Draft[] {
  return said('notice', place, textOf(content).trim());
}

function messageDrafts(message: Message, place: string, memory: Memory): Draft[] {
  switch (message.role) {
    case 'user':
      return [{ id: `prompt:${place}`, kind: 'prompt', text: promptOf(message) }];
    case 'assistant':
      return assistantDrafts(message, place, memory);
    case 'toolResult':
      return resultDrafts(message, place, memory);
    case 'bashExecution': {
      const { command = '', output, exitCode: exit_code } = message;
      const tool = { id: place, name: 'bash', output, exit_code, failed: Boolean(exit_code) || undefined };
      // A `!!command` is one that the person keeps out of the conversation.
      return message.excludeFromContext ? [] : shellEscapeDrafts(place, command, tool);
    }
    case 'custom':
    case 'hookMessage': // Its name before version 3.
      return message.display === false ? [] : noticeDrafts(message.content, place);
    default:
      return [];
  }
}

function assistantDrafts(message: Message, place: string, memory: Memory): Draft[] {
  const { stopReason, errorMessage, usage } = message;
  const stop = STOPS.get(stopReason);
  // The calls of a message that was cut off never run.
  const drafts = blocksOf(message).flatMap((block, index) => {
    if (fieldOf(block, 'type') !== 'toolCall') return saidIn(block, `${place}.${index}`, message);
    return stop || fieldOf(block, 'name') === SCRIPT ? [] : [callDraft(block, `${place}.${index}`, memory)];
  });
  const text = stop === 'error' ? errorMessage : undefined;
  const stops = stop ? [{ id: `stop:${place}`, kind: 'stop', reason: stop, text }] : [];
  return [...drafts, ...usageDrafts(usage, place), ...stops];
}

function callDraft(call: unknown, place: string, memory: Memory): Draft {
  const input = isObject(call) ? call.arguments : undefined;
  const tool: ToolCall = { id: fieldOf(call, 'id') ?? '', name: fieldOf(call, 'name'), input };
  return startedCall(tool, pathsOf(tool), place, memory);
}

/** A tool that calls other tools, as a script does, lists those calls without their output, and what its models used. */
function resultDrafts(message: Message, place: string, memory: Memory): Draft[] {
  const { toolCallId: id = '', toolName: name, content, isError, nestedCalls, usage } = message;
  const nested = (nestedCalls?.calls ?? []).flatMap((call, index) => {
    const end = { id: fieldOf(call, 'id') ?? '', failed: fieldOf(call, 'status') !== 'ok' || undefined };
    return [callDraft(call, `${place}.${index}`, memory), ...endedCall(end, memory)];
  });
  const failure = { id: `tool:${place}`, kind: 'tool-use', tool: { id, name, input: {}, output: '', failed: true } };
  const own = name === SCRIPT ? (isError ? [failure] : []) : endedCall({ id, ...resultOf(content, isError) }, memory);
  return [...nested, ...own, ...usageDrafts(usage, place, 'tools')];
}
