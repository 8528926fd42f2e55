import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { someNumber, someText, tryParse } from '../payload.ts';
import { inputOf, pathsOf, resultOf } from './tools.ts';

type Data = Record<string, unknown>;

type Memory = {
  session?: string;
  cwd?: string;
  branch?: string;
  model?: string;
  hasUsageRecords?: boolean;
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

const Usage = v.object({
  model: someText,
  inputTokens: v.number(),
  outputTokens: v.number(),
  cacheReadTokens: someNumber,
  cacheWriteTokens: someNumber,
});

export function readRecord(record: unknown, _seq: number, memory: Memory): Draft[] {
  const line = tryParse(Line, record);
  if (!line) return [];
  const { type, id, data, timestamp: at, agentId: subagent } = line;
  if (subagent === undefined) remember(type, data, memory);
  const { cwd } = memory;
  const model = fieldOf(data, 'model') ?? (subagent ? undefined : memory.model);
  const drafts = type === 'user.message' && subagent ? [] : draftsOf(type, id, data, memory);
  return drafts.map((draft) => ({ at, subagent, model, cwd, project: cwd, ...draft }));
}

function remember(type: string, data: Data, memory: Memory): void {
  if (!type.startsWith('session.')) return;
  const context = type === 'session.context_changed' ? data : data.context;
  memory.session ??= fieldOf(data, 'sessionId');
  memory.model = fieldOf(data, 'selectedModel', 'newModel') ?? memory.model;
  if (!isObject(context)) return;
  memory.cwd = fieldOf(context, 'cwd');
  memory.branch = fieldOf(context, 'branch');
}

function draftsOf(type: string, id: string, data: Data, memory: Memory): Draft[] {
  const said = (kind: string, text: string | undefined): Draft[] =>
    text?.trim() ? [{ id: `${kind}:${id}`, kind, text }] : [];
  switch (type) {
    case 'user.message': {
      if (/^(?:agent|skill|system|autopilot)/.test(fieldOf(data, 'source') ?? ''))
        return said('notice', fieldOf(data, 'content'));
      const git = memory.branch ? { branch: memory.branch } : undefined;
      return said('prompt', fieldOf(data, 'content')).map((draft) => ({ ...draft, git }));
    }
    case 'assistant.message':
      return [...said('reasoning', fieldOf(data, 'reasoningText')), ...said('reply', fieldOf(data, 'content'))];
    case 'tool.execution_start':
      return [callStart(`tool:${id}`, data, memory)];
    case 'tool.execution_complete':
      return callEnd(data, memory);
    case 'session.usage_record':
      memory.hasUsageRecords = true;
      return usageDrafts(id, data.usage);
    case 'session.shutdown':
      return memory.hasUsageRecords ? [] : totalsDrafts(data.modelMetrics, memory);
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

function callStart(event: string, data: Data, memory: Memory): Draft {
  const tool = {
    id: fieldOf(data, 'toolCallId') ?? '',
    name: fieldOf(data, 'toolName'),
    input: inputOf(data.arguments),
  };
  memory.calls = [...(memory.calls ?? []).filter(([call]) => call !== tool.id), [tool.id, event]];
  return { id: event, kind: 'tool-use', tool, paths: pathsOf(tool.name, tool.input) };
}

function callEnd(data: Data, memory: Memory): Draft[] {
  const running = memory.calls?.find(([call]) => call === data.toolCallId);
  if (!running) return [];
  memory.calls = memory.calls?.filter((other) => other !== running);
  const text = fieldOf(data.result, 'content') ?? fieldOf(data.error, 'message') ?? textOf(data.error);
  return [{ id: running[1], kind: 'tool-use', tool: { id: running[0], ...resultOf(text, data.success === false) } }];
}

/** Older versions give only the session's running totals for each model, when they exit. */
function totalsDrafts(metrics: unknown, { session }: Memory): Draft[] {
  return Object.entries(isObject(metrics) ? metrics : {}).flatMap(([model, totals]) =>
    isObject(totals) && isObject(totals.usage) ? usageDrafts(`${session}:${model}`, { ...totals.usage, model }) : [],
  );
}

function usageDrafts(id: string, reported: unknown): Draft[] {
  const usage = tryParse(Usage, reported);
  if (!usage) return [];
  const { model, outputTokens: output, cacheReadTokens: cache_read = 0, cacheWriteTokens: cache_write = 0 } = usage;
  const input = Math.max(0, usage.inputTokens - cache_read - cache_write);
  return [{ id: `usage:${id}`, kind: 'usage', model, tokens: { input, output, cache_read, cache_write } }];
}
