import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import { branchFields, ROOT, withWithdrawal } from '../branches.ts';
import { withCacheApart } from '../cached-tokens.ts';
import { callFields, endedCall, startedCall } from '../calls.ts';
import { fieldOf, textOf } from '../content.ts';
import { forkDrafts } from '../forked.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { memoryOpener } from '../jsonl/memory.ts';
import { anything, lenient, requiredText, someFlag, someNumber, someText, tryParse } from '../payload.ts';
import { said } from '../said.ts';
import { resultOf, textOfParts, withoutAdditions } from './messages.ts';
import { pathsOf } from './tools.ts';

const Part = v.object({
  text: someText,
  thought: someFlag,
  inlineData: anything,
  functionCall: lenient(v.object({ id: someText, name: someText, args: anything })),
  functionResponse: lenient(v.object({ id: someText, name: someText, response: anything })),
});

const ModelCall = v.object({
  'event.name': v.literal('qwen-code.api_response'),
  model: someText,
  subagent_id: someText,
  subagent_name: someText,
  input_token_count: someNumber,
  output_token_count: someNumber,
  cached_content_token_count: someNumber,
  total_token_count: someNumber,
});

const Payload = v.object({
  uiEvent: lenient(ModelCall),
  displayText: someText,
  customTitle: someText,
  titleSource: someText,
});

export const Line = v.object({
  type: v.picklist(['user', 'assistant', 'tool_result', 'system']),
  subtype: someText,
  uuid: v.string(),
  parentUuid: lenient(v.nullable(v.string())),
  sessionId: requiredText,
  timestamp: someText,
  cwd: someText,
  gitBranch: someText,
  agentId: someText,
  model: someText,
  forkedFrom: lenient(v.object({ sessionId: v.string() })),
  message: v.optional(v.object({ parts: v.array(Part) })),
  usageMetadata: lenient(
    v.object({
      promptTokenCount: someNumber,
      candidatesTokenCount: someNumber,
      cachedContentTokenCount: someNumber,
      totalTokenCount: someNumber,
    }),
  ),
  toolCallResult: lenient(v.object({ status: someText, resultDisplay: anything })),
  systemPayload: lenient(Payload),
});
type Line = v.InferOutput<typeof Line>;

const Memory = v.object({
  ...branchFields,
  ...callFields,
  /** The session that the records so far are a copy of. */
  copiedFrom: someText,
  /** The file logs each model call, side calls and subagents' included, so the counts on replies only repeat them. */
  logsCalls: someFlag,
});
type Memory = v.InferOutput<typeof Memory>;
const memoryIn = memoryOpener(Memory);

export function readRecord(record: unknown, _seq: number, saved: ReaderMemory): Draft[] {
  const line = tryParse(Line, record);
  if (!line) return [];
  const memory = memoryIn(saved);
  const { uuid: id, parentUuid, timestamp: at, cwd, agentId: subagent, model } = line;
  const placed = (draft: Draft): Draft => ({ at, cwd, subagent, model, ...draft });
  const drafts = draftsOf(line, memory).map(placed);
  if (subagent !== undefined) return drafts;
  const parent = parentUuid === null ? ROOT : parentUuid;
  return [...originDrafts(line, memory).map(placed), ...withWithdrawal({ id, parent }, drafts, memory)];
}

/** A fork begins where its copies end. */
function originDrafts({ forkedFrom }: Line, memory: Memory): Draft[] {
  const origin = forkedFrom ? undefined : memory.copiedFrom;
  memory.copiedFrom = forkedFrom?.sessionId;
  return forkDrafts(origin);
}

function draftsOf(line: Line, memory: Memory): Draft[] {
  switch (line.type) {
    case 'user':
      return line.agentId === undefined ? userDrafts(line) : [];
    case 'assistant':
      return assistantDrafts(line, memory);
    case 'tool_result':
      return resultDrafts(line, memory);
    case 'system':
      return systemDrafts(line, memory);
  }
}

/** A subtype marks what Qwen Code sent in the person's role, but for what the person typed during a turn. */
function userDrafts({ uuid, subtype, message, systemPayload, gitBranch: branch }: Line): Draft[] {
  const parts = message?.parts ?? [];
  const sent = (subtype && systemPayload?.displayText) || parts.map(({ text }) => text ?? '').join('');
  const text = withoutAdditions(sent) || textOfParts(parts.filter(({ inlineData }) => inlineData));
  if (!text) return [];
  if (subtype && subtype !== 'mid_turn_user_message') return [{ id: `notice:${uuid}`, kind: 'notice', text }];
  return [{ id: `prompt:${uuid}`, kind: 'prompt', text, git: branch && branch !== 'HEAD' ? { branch } : undefined }];
}

function assistantDrafts({ uuid, agentId, message, usageMetadata: usage }: Line, memory: Memory): Draft[] {
  const parts = message?.parts ?? [];
  const final = parts.every(({ functionCall }) => !functionCall) || undefined;
  const drafts = parts.flatMap(({ text, thought, functionCall: call }, index): Draft[] => {
    const place = `${uuid}:${index}`;
    if (call) {
      const tool = { id: call.id ?? '', name: call.name, input: call.args };
      return [startedCall(tool, pathsOf(tool), place, memory)];
    }
    return thought ? said('reasoning', place, text) : said('reply', place, text).map((draft) => ({ ...draft, final }));
  });
  if (!usage || memory.logsCalls || agentId !== undefined) return drafts;
  const { promptTokenCount, cachedContentTokenCount, candidatesTokenCount, totalTokenCount } = usage;
  return [
    ...drafts,
    usageDraft(uuid, promptTokenCount, cachedContentTokenCount, candidatesTokenCount, totalTokenCount),
  ];
}

function resultDrafts({ message, toolCallResult: result }: Line, memory: Memory): Draft[] {
  return (message?.parts ?? []).flatMap(({ functionResponse: answer }) => {
    if (!answer) return [];
    const { id = '', name, response } = answer;
    const error = fieldOf(response, 'error');
    const text = error ?? fieldOf(response, 'output') ?? textOf(response);
    const type = fieldOf(result?.resultDisplay, 'subagentName');
    const isError = error !== undefined || result?.status === 'error';
    return endedCall({ id, ...resultOf(name, text, isError), subagent: type && `${type}-${id}` }, memory);
  });
}

function systemDrafts({ uuid, subtype, systemPayload }: Line, memory: Memory): Draft[] {
  const { uiEvent: call, customTitle: text, titleSource } = systemPayload ?? {};
  if (subtype === 'chat_compression') return [{ id: `compaction:${uuid}`, kind: 'compaction' }];
  if (text) return [{ id: `title:${uuid}`, kind: 'title', text, reason: titleSource === 'auto' ? 'agent' : 'person' }];
  if (!call) return [];
  memory.logsCalls = true;
  const { input_token_count, cached_content_token_count, output_token_count, total_token_count } = call;
  const usage = usageDraft(uuid, input_token_count, cached_content_token_count, output_token_count, total_token_count);
  return [{ ...usage, model: call.model, subagent: call.subagent_id ?? call.subagent_name }];
}

/** `input` includes what was cached. Providers differ on whether `output` includes thinking, which `total` always does. */
function usageDraft(uuid: string, input = 0, cached = 0, output = 0, total = 0): Draft {
  const tokens = withCacheApart({ input, output: Math.max(output, input && total - input), cache_read: cached });
  return { id: `usage:${uuid}`, kind: 'usage', tokens };
}
