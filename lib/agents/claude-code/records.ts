import * as v from 'valibot';
import { totalTokens } from '../../model/tokens.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { anything, lenient, someFlag, someText, tryParse } from '../payload.ts';
import { isRebuilt } from '../rebuilt.ts';
import { inTree } from './branches.ts';
import { labelDrafts } from './labels.ts';
import { memoryIn, type Memory } from './memory.ts';
import { classify, withoutAdditions } from './messages.ts';
import { outputOf, serverResult, withoutFraming } from './results.ts';
import { hasParent, readSpilled } from './session-folder.ts';
import { pathsOf } from './tools.ts';
import { Usage, usageDrafts } from './usage.ts';

const Message = v.object({
  id: someText,
  model: someText,
  content: anything,
  stop_reason: someText,
  usage: lenient(Usage),
});

const Attachment = v.variant('type', [
  v.object({ type: v.literal('queued_command'), prompt: v.unknown(), commandMode: someText }),
  // A call outside the conversation, such as a compaction's, has one record for its request and one for its answer.
  v.object({
    type: v.literal('model_call'),
    sent: lenient(v.object({ model: someText })),
    came: lenient(v.object({ requestId: someText, usage: Usage })),
  }),
]);

const Line = v.object({
  type: v.string(),
  subtype: someText,
  uuid: someText,
  sessionId: someText,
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
  content: anything,
  toolUseResult: anything,
  attachment: lenient(Attachment),
  compactMetadata: anything,
});
type Line = v.InferOutput<typeof Line>;

/** A record's id, and where it was read. */
interface Place {
  readonly id: string;
  readonly path: string;
  readonly memory: Memory;
}

/** The kinds of record that can hold conversation. */
const READERS = new Map<unknown, (line: Line, place: Place) => Draft[]>([
  ['user', userDrafts],
  ['assistant', assistantDrafts],
  ['attachment', attachmentDrafts],
  ['system', systemDrafts],
]);

/** The subagents that Claude Code starts for its own sake, by their ids. A warm-up is known by its task. */
const CHORES: readonly (readonly [prefix: string, chore: string])[] = [
  ['acompact', 'compaction'],
  ['aprompt_suggestion', 'prompt suggestion'],
  ['model-calls', 'side calls'],
];

const SPILLED = /^<persisted-output>\n.* saved to: (.+)/;

export function readRecord(record: unknown, seq: number, saved: ReaderMemory, path: string): Draft[] {
  if (!isObject(record)) return [];
  const memory = memoryIn(saved);
  const drafts = isRebuilt(record) ? [] : draftsOf(record, seq, memory, path);
  return record.isSidechain ? drafts : inTree(record, drafts, memory);
}

function draftsOf(record: Record<string, unknown>, seq: number, memory: Memory, path: string): Draft[] {
  const unwrapped = record.type === 'progress' ? nestedRecord(record) : record;
  const reader = READERS.get(unwrapped?.type);
  const line = reader && tryParse(Line, unwrapped);
  if (!line) return labelDrafts(record, seq, memory);

  const subagent = line.isSidechain ? (line.agentId ?? 'sidechain') : undefined;
  if (line.promptId && !subagent) memory.turn = line.promptId;
  const place = { id: line.uuid ?? `${fieldOf(record, 'sessionId')}:${subagent ?? ''}:${seq}`, path, memory };
  const opening = subagent && record.isSidechain ? openingDrafts(line, subagent, place) : [];
  const isChore = subagent !== undefined && memory.subagent?.id === subagent && memory.subagent.isChore;
  const drafts = reader(line, place).filter((draft) => (draft.tokens ? !repeatsUsage(draft, memory) : !isChore));
  const context = {
    at: line.timestamp,
    cwd: line.cwd,
    project: projectOf(line, memory),
    turn_id: subagent ? undefined : memory.turn,
  };
  drafts.unshift(...opening);
  for (const draft of drafts) Object.assign(draft, context, { subagent: draft.subagent ?? subagent });
  return drafts;
}

/** A record's folder follows the agent's `cd`. Only a move between turns shows that the session was resumed elsewhere. */
function projectOf({ type, cwd, isSidechain, message }: Line, memory: Memory): string | undefined {
  const isWork = type === 'assistant' || blocksOf(message?.content).some((block) => block.type === 'tool_result');
  memory.project ??= cwd;
  if (cwd === undefined || isSidechain) return memory.project;
  if (!isWork && type === 'user' && cwd !== memory.folder) memory.project = cwd;
  if (isWork || type === 'user') memory.folder = cwd;
  return memory.project;
}

/** Each block of a reply is a line of its own, with the whole reply's usage. */
function repeatsUsage({ id, tokens }: Draft, memory: Memory): boolean {
  const before = memory.usage;
  memory.usage = `${id} ${tokens && totalTokens(tokens)}`;
  return memory.usage === before;
}

/** Versions up to early 2026 keep a subagent's messages inside `progress` records of the main transcript. */
function nestedRecord({ data, cwd, timestamp }: Record<string, unknown>): Record<string, unknown> | undefined {
  if (!isObject(data) || !isObject(data.message)) return undefined;
  return Object.assign({ timestamp, cwd }, data.message, { isSidechain: true, agentId: data.agentId });
}

/** What a subagent's first message shows. Its task is kept only if the call that holds it is not at hand. */
function openingDrafts(line: Line, subagent: string, { path, memory }: Place): Draft[] {
  if (line.type !== 'user' || line.isMeta || memory.subagent?.id === subagent) return [];
  const text = saidIn(line.message?.content);
  const chore = text === 'Warmup' ? 'warm-up' : CHORES.find(([prefix]) => subagent.startsWith(prefix))?.[1];
  memory.subagent = { id: subagent, isChore: chore !== undefined };
  if (chore) return [{ id: `housekeeping:${subagent}`, kind: 'housekeeping', reason: chore }];
  const isOrphan = memory.firstPrompt === undefined && !hasParent(path, line.sessionId ?? '');
  return isOrphan && text ? [{ id: `task:${subagent}`, kind: 'notice', reason: 'task', text }] : [];
}

function blocksOf(content: unknown): Record<string, unknown>[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isObject) : [];
}

/** The text of a message in the user's role, without tools' results and what Claude Code added. */
function saidIn(content: unknown): string {
  const said = blocksOf(content).filter(({ type }) => type !== 'tool_result');
  return said
    .map((block) => withoutAdditions(textOf([block])))
    .filter(Boolean)
    .join('\n');
}

function userDrafts(line: Line, { id, path, memory }: Place): Draft[] {
  const content = line.message?.content;
  const blocks = blocksOf(content);
  const results = blocks.filter(({ type }) => type === 'tool_result');
  const structured = results.length === 1 ? line.toolUseResult : undefined;
  const drafts = results.flatMap((block) => resultDrafts(block, structured, path));
  if (line.isSidechain || results.length === blocks.length) return drafts;
  const { isLocal } = memory;
  memory.isLocal = line.isMeta && /^(?:<local-command-caveat>|Caveat: )/.test(textOf(content));
  if (line.isMeta) return drafts;
  const isAside = Boolean(line.isCompactSummary) || results.length > 0;
  return [...drafts, ...messageDrafts(classify(saidIn(content), isLocal), line, id, isAside)];
}

function attachmentDrafts(line: Line, { id, memory }: Place): Draft[] {
  const { attachment } = line;
  if (attachment?.type === 'queued_command') {
    const { prompt, commandMode = 'prompt' } = attachment;
    return messageDrafts(classify(saidIn(prompt)), line, id, commandMode !== 'prompt' || Boolean(line.isSidechain));
  }
  if (attachment?.sent) memory.sideModel = attachment.sent.model;
  return attachment?.came ? usageDrafts(attachment.came.requestId ?? id, memory.sideModel, attachment.came.usage) : [];
}

function messageDrafts(message: Draft | undefined, { gitBranch: branch }: Line, id: string, isAside: boolean): Draft[] {
  if (!message) return [];
  const kind = isAside && message.kind === 'prompt' ? 'notice' : message.kind;
  const git = kind === 'prompt' && branch && branch !== 'HEAD' ? { branch } : undefined;
  return [{ ...message, id: `${kind}:${id}`, kind, git }];
}

function resultDrafts(block: Record<string, unknown>, structured: unknown, path: string): Draft[] {
  const id = fieldOf(block, 'tool_use_id');
  if (!id) return [];
  const failed = block.is_error === true || undefined;
  const told = failed ? undefined : outputOf(structured);
  const shown = told === undefined ? textOf(block.content) : '';
  // Before results named their file, the structured one held the whole output.
  const file = fieldOf(structured, 'persistedOutputPath') ?? SPILLED.exec(shown)?.[1];
  const output = (file === undefined ? undefined : readSpilled(path, file)) ?? told ?? withoutFraming(shown);
  const tool = { id, output, failed, subagent: fieldOf(structured, 'agentId') };
  return [{ id: `tool:${id}`, kind: 'tool-use', tool }];
}

function assistantDrafts({ message, isApiErrorMessage }: Line, { id }: Place): Draft[] {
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
  return usage ? [...drafts, ...usageDrafts(message.id ?? id, model, usage)] : drafts;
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
  // A tool that runs on the provider's side, such as the advisor, has its result in the reply itself.
  const answered = fieldOf(block, 'tool_use_id');
  if (answered) return [{ id: `tool:${answered}`, kind: 'tool-use', tool: serverResult(answered, block.content) }];
  const callId = fieldOf(block, 'id');
  if (!fieldOf(block, 'type')?.endsWith('tool_use') || !callId) return [];
  const tool = { id: callId, name: fieldOf(block, 'name'), input: block.input };
  return [{ id: `tool:${callId}`, kind: 'tool-use', model, tool, paths: pathsOf(tool.name, tool.input) }];
}

function systemDrafts(line: Line, { id }: Place): Draft[] {
  const { subtype, content, compactMetadata } = line;
  if (subtype === 'local_command' && textOf(content).startsWith('<command-name>'))
    return messageDrafts(classify(textOf(content), true), line, id, false);
  if (subtype !== 'compact_boundary') return [];
  return [{ id: `compaction:${id}`, kind: 'compaction', reason: fieldOf(compactMetadata, 'trigger') }];
}
