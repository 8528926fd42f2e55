import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import type { RecordKeeper } from '../jsonl/format.ts';
import { someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { shellEscapeDrafts } from '../shell-escape.ts';
import { between } from '../tags.ts';
import { inputOf, pathsOf, resultOf } from './tools.ts';
import { isRewind, usageDrafts, type UsageMemory } from './usage.ts';

type Data = Record<string, unknown>;

type Memory = UsageMemory & {
  cwd?: string;
  branch?: string;
  model?: string;
  /** Where the latest reply that asked for tools is. */
  requests?: number;
  /** The event of the latest prompt. */
  prompt?: string;
  /** The event of each running call. Some providers number their calls from 1 again after each resume. */
  calls?: [call: string, event: string][];
};

const Line = v.object({
  type: v.string(),
  id: v.string(),
  timestamp: someText,
  agentId: someText,
  data: v.custom<Data>(isObject),
});

/** The records that may give no event and are no messages. */
const QUIET =
  /^abort$|^(?:session|hook|model|permission|subagent|skill|system|tool|assistant(?=\.(?:turn_|usage|intent|reasoning)))\./;

export function isKnown(record: unknown): boolean {
  const line = tryParse(Line, record);
  if (!line) return false;
  return (
    QUIET.test(line.type) || (/^(?:user|assistant)\.message$/.test(line.type) && typeof line.data.content === 'string')
  );
}

export function readRecord(
  record: unknown,
  _seq: number,
  memory: Memory,
  _path: string,
  keeper: RecordKeeper,
): Draft[] {
  const line = tryParse(Line, record);
  if (!line) return [];
  const { type, id, data, timestamp: at, agentId: subagent } = line;
  if (subagent === undefined) remember(type, data, memory);
  const { cwd } = memory;
  const model = modelIn(data, 'model') ?? (subagent ? undefined : memory.model);
  if (Array.isArray(data.toolRequests) && data.toolRequests.length > 0) memory.requests = keeper.keep();
  const refused = type === 'tool.execution_complete' ? refusedStart(id, data, memory, keeper) : [];
  const drafts = type === 'user.message' && subagent ? [] : [...refused, ...draftsOf(type, id, data, memory)];
  return [
    ...drafts.map((draft) => ({ at, subagent, model, cwd, project: cwd, ...draft })),
    // A run's usage is one event for all its threads.
    ...usageDrafts(type, id, data, model ?? memory.model ?? '', memory).map((draft) => ({
      // A retraction comes just after what it retracts, so that it wins in releases that do not rank readers.
      at: draft.kind === 'retracted' ? Date.parse(at ?? '') + 1 : at,
      subagent: draft.calls ? undefined : subagent,
      project: cwd,
      ...draft,
    })),
  ];
}

/** `auto` leaves the choice to Copilot, which names the model once it has made it. */
function modelIn(data: Data, ...names: string[]): string | undefined {
  const model = fieldOf(data, ...names);
  return model === 'auto' ? undefined : model;
}

function remember(type: string, data: Data, memory: Memory): void {
  if (type === 'assistant.message') memory.model = modelIn(data, 'model') ?? memory.model;
  if (!type.startsWith('session.')) return;
  const context = type === 'session.context_changed' ? data : data.context;
  memory.session ??= fieldOf(data, 'sessionId');
  memory.model = modelIn(data, 'selectedModel', 'newModel', 'chosenModel') ?? memory.model;
  if (!isObject(context)) return;
  memory.cwd = fieldOf(context, 'cwd');
  memory.branch = fieldOf(context, 'branch');
}

function draftsOf(type: string, id: string, data: Data, memory: Memory): Draft[] {
  switch (type) {
    case 'user.message': {
      if (/^(?:agent|skill|system|autopilot)/.test(fieldOf(data, 'source') ?? ''))
        return said('notice', id, fieldOf(data, 'content'));
      const git = memory.branch ? { branch: memory.branch } : undefined;
      const hasAttachment = Array.isArray(data.attachments) && data.attachments.length > 0;
      const prompts = said('prompt', id, fieldOf(data, 'content') || (hasAttachment ? '[attachment]' : ''));
      memory.prompt = prompts[0]?.id ?? memory.prompt;
      return prompts.map((draft) => ({ ...draft, git }));
    }
    case 'system.notification': {
      const content = fieldOf(data, 'content') ?? '';
      return said('notice', id, between(content, 'system_notification') ?? content);
    }
    case 'session.title_changed':
      return said('title', id, fieldOf(data, 'title')).map((draft) => ({ ...draft, reason: 'agent' }));
    case 'session.info':
      return isRewind(type, data) ? [rewindDraft(id, memory.prompt)] : [];
    case 'session.snapshot_rewind':
      return [{ id: `withdrawal:${id}`, kind: 'withdrawal', from_prompt: `prompt:${fieldOf(data, 'upToEventId')}` }];
    case 'tool.user_requested': {
      const call = fieldOf(data, 'toolCallId') ?? '';
      noteCall(call, `tool:${id}`, memory);
      return shellEscapeDrafts(id, fieldOf(data.arguments, 'command') ?? '', { id: call, name: 'bash' });
    }
    case 'assistant.message':
      return [...said('reasoning', id, fieldOf(data, 'reasoningText')), ...said('reply', id, fieldOf(data, 'content'))];
    case 'tool.execution_start':
      return [callStart(`tool:${id}`, data, memory)];
    case 'tool.execution_complete':
      return callEnd(data, memory);
    case 'session.compaction_start':
      return [{ id: `compaction:${id}`, kind: 'compaction', reason: fieldOf(data, 'trigger') }];
    case 'session.error':
      return [{ id: `stop:${id}`, kind: 'stop', reason: 'error', text: fieldOf(data, 'message') }];
    case 'abort':
      return [{ id: `stop:${id}`, kind: 'stop', reason: 'interrupted' }];
    default:
      return [];
  }
}

/** The turns that were taken back are gone from the file, so all after the latest that is left are withdrawn. */
function rewindDraft(id: string, latest: string | undefined): Draft {
  const extent = latest === undefined ? { turns: Number.MAX_SAFE_INTEGER } : { after_prompt: latest };
  return { id: `withdrawal:${id}`, kind: 'withdrawal', ...extent };
}

function noteCall(id: string, event: string, memory: Memory): void {
  memory.calls = [...(memory.calls ?? []).filter(([call]) => call !== id), [id, event]];
}

function callStart(event: string, data: Data, memory: Memory): Draft {
  const tool = {
    id: fieldOf(data, 'toolCallId') ?? '',
    name: fieldOf(data, 'toolName'),
    input: inputOf(data.arguments),
  };
  noteCall(tool.id, event, memory);
  return { id: event, kind: 'tool-use', tool, paths: pathsOf(tool.name, tool.input) };
}

/** A call that was refused may end without having started. Its input is then only in the reply that asked for it. */
function refusedStart(id: string, { toolCallId }: Data, memory: Memory, keeper: RecordKeeper): Draft[] {
  if (memory.requests === undefined || memory.calls?.some(([call]) => call === toolCallId)) return [];
  const requests = [tryParse(Line, keeper.recall(memory.requests))?.data.toolRequests].flat().filter(isObject);
  const request = requests.find((one) => one.toolCallId === toolCallId);
  return request ? [callStart(`tool:${id}`, { ...request, toolName: request.name }, memory)] : [];
}

function callEnd(data: Data, memory: Memory): Draft[] {
  const running = memory.calls?.find(([call]) => call === data.toolCallId);
  if (!running) return [];
  memory.calls = memory.calls?.filter((other) => other !== running);
  const text = fieldOf(data.result, 'content') ?? fieldOf(data.error, 'message') ?? textOf(data.error);
  return [{ id: running[1], kind: 'tool-use', tool: { id: running[0], ...resultOf(text, data.success === false) } }];
}
