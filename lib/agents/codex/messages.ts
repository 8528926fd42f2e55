import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import { shortCheck } from '../jsonl/check.ts';
import { shellEscapeDrafts } from '../shell-escape.ts';
import type { Memory } from './memory.ts';
import type { Place } from './place.ts';
import { exitOf, SHELL } from './tools.ts';
import {
  agentMessage,
  goalIn,
  INJECTED,
  isAutomatic,
  shellEscapeIn,
  subagentResult,
  withoutPreamble,
} from './wrapping.ts';

type Payload = Record<string, unknown>;

interface Message {
  readonly kind: 'prompt' | 'reply' | 'reasoning' | 'notice';
  readonly text: string;
  readonly final?: boolean;
}

/** The form of raw model traffic. Codex's own records of the same messages are `event_msg`s. */
const RAW = 'response_item';

/** Prompts, replies, reasoning and notices. */
export function messageDrafts(form: string, payload: Payload, place: Place, memory: Memory): Draft[] {
  const type = fieldOf(payload.item, 'type') ?? payload.type;
  if (type === 'entered_review_mode' || type === 'EnteredReviewMode') memory.isReviewing = true;
  if (type === 'exited_review_mode' || type === 'ExitedReviewMode') memory.isReviewing = undefined;
  if (type === 'thread_goal_updated') {
    // An update within a turn is the model's.
    return goalDrafts(fieldOf(payload.goal, 'objective'), Boolean(payload.turnId), place, memory);
  }
  const isSent = form === RAW && payload.role === 'user';
  const wrapped = isSent ? wordsOf(payload.content).flatMap((text) => wrappedDrafts(text, place, memory)) : [];
  const message = messageOf(form, payload);
  const id = message?.text.trim() ? idUnlessRepeated(message, form, place, memory) : undefined;
  if (!message || id === undefined) return wrapped;
  return [...wrapped, ...(message.kind === 'prompt' ? promptDrafts(message.text, id, memory) : [{ ...message, id }])];
}

/** Undefined for a record that is no message, or whose content has an unknown form. */
export function messageOf(form: string, payload: Payload): Message | undefined {
  return form === RAW ? rawMessage(payload) : markedMessage(payload);
}

/** Most messages are written twice in a row, once in each form. Only one of the two gets an id. */
function idUnlessRepeated({ kind, text }: Message, form: string, place: Place, memory: Memory): string | undefined {
  const { length } = text.trim();
  const last = memory.lastMessage;
  const mayRepeat = last?.form !== form || (memory.isReviewing && kind === 'prompt');
  const isHeld = kind === 'prompt' && form === RAW && memory.marksPrompts;
  if (kind === 'prompt' && form !== RAW) memory.marksPrompts = true;
  if (mayRepeat && last?.kind === kind && last.length === length) {
    // A review's prompt is still to come a second time.
    memory.lastMessage = memory.isReviewing && last.heldId ? { kind, form, length } : undefined;
    return last.heldId;
  }
  const id = place.idOf(kind);
  memory.lastMessage = { kind, form, length, heldId: isHeld ? id : undefined };
  return isHeld ? undefined : id;
}

function promptDrafts(message: string, id: string, memory: Memory): Draft[] {
  const noticeId = id.replace('prompt', 'notice');
  // A chore is given the agent's history, which is stored already.
  if (memory.isChore) return [{ id: `${noticeId}#chore`, kind: 'notice', text: "[Codex's own request]" }];
  if (memory.isDelegated) return [{ id: `${noticeId}#task`, kind: 'notice', reason: 'task', text: message }];
  if (isAutomatic(message))
    return [{ id: `${noticeId}#sent`, kind: 'notice', text: subagentResult(message) ?? message }];

  const { text, preamble } = withoutPreamble(message);
  const git = memory.branch ? { branch: memory.branch } : undefined;
  // The header's branch is known to hold only for the first prompt.
  memory.branch = undefined;
  const context = preamble ? [{ id: `${noticeId}#context`, kind: 'notice', text: preamble }] : [];
  return [{ id, kind: 'prompt', text, git }, ...context];
}

/** What Codex tells only the model, inside a tag: a goal, a `!command` or a subagent's result. */
function wrappedDrafts(text: string, place: Place, memory: Memory): Draft[] {
  const result = subagentResult(text);
  if (result !== undefined) return [{ id: place.idOf('notice'), kind: 'notice', text: result }];
  const escape = shellEscapeIn(text);
  if (!escape) return goalDrafts(goalIn(text), false, place, memory);

  const [preamble = '', code] = /^Exit code: (-?\d+)\n(?:.*\n)?Output:\n?/.exec(escape.result) ?? [];
  const id = memory.shellEscape ?? place.idOf('shell');
  memory.shellEscape = undefined;
  const outcome = { output: escape.result.slice(preamble.length), ...exitOf(code && Number(code)) };
  return shellEscapeDrafts(id, escape.command, { id, name: SHELL, ...outcome });
}

/** Each change of a goal's state repeats its objective. */
function goalDrafts(objective: string | undefined, isModels: boolean, place: Place, memory: Memory): Draft[] {
  if (!objective?.trim() || memory.goal === shortCheck(objective.trim())) return [];
  memory.goal = shortCheck(objective.trim());
  return isModels ? [] : promptDrafts(`/goal ${objective.trim()}`, place.idOf('prompt'), memory);
}

function rawMessage(payload: Payload): Message | undefined {
  if (payload.type === 'reasoning') return { kind: 'reasoning', text: wordsOf(payload.summary).join('\n\n') };
  if (payload.content === undefined) return undefined;
  const words = wordsOf(payload.content);
  if (payload.type === 'agent_message') return { kind: 'notice', text: agentMessage(words.join('\n')) };
  if (payload.type !== 'message') return undefined;
  if (payload.role === 'assistant') return reply(words.join('\n'), payload);
  const typed = payload.role === 'user' && isTyped(payload) ? words.filter((text) => !INJECTED.test(text)) : [];
  return { kind: 'prompt', text: typed.join('\n') };
}

function markedMessage(payload: Payload): Message | undefined {
  const { type, message, item } = payload;
  if (type === 'user_message' && message !== undefined)
    return prompt(textOf(message), [payload.images, payload.local_images].flat().some(Boolean));
  if (type === 'agent_message' && message !== undefined) return reply(textOf(message), payload);
  if (type !== 'item_completed' || !isObject(item) || item.content === undefined) return undefined;
  const text = wordsOf(item.content).join('\n');
  if (item.type === 'AgentMessage') return reply(text, item);
  const hasImage = [item.content].flat().some((block) => fieldOf(block, 'type')?.endsWith('image'));
  return item.type === 'UserMessage' ? prompt(text, hasImage) : undefined;
}

function prompt(text: string, hasImage: boolean): Message {
  return { kind: 'prompt', text: text.trim() === '' && hasImage ? '[image]' : text };
}

function reply(text: string, { phase }: Payload): Message {
  return { kind: 'reply', text, final: phase === 'final_answer' || undefined };
}

function isTyped({ internal_chat_message_metadata_passthrough: metadata }: Payload): boolean {
  const kinds = isObject(metadata) ? metadata.content_item_kinds : undefined;
  return !Array.isArray(kinds) || kinds.some((kind) => textOf(kind).startsWith('user.'));
}

function wordsOf(content: unknown): string[] {
  return Array.isArray(content) ? content.flatMap((block) => fieldOf(block, 'text') ?? []) : [textOf(content)];
}
