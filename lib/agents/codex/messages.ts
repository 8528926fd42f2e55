import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import type { Memory } from './memory.ts';

type Payload = Record<string, unknown>;

interface Message {
  readonly kind: 'prompt' | 'reply' | 'reasoning' | 'notice';
  readonly text: string;
  readonly final?: boolean;
}

/** Context that Codex sends in the user's role. */
const INJECTED = /^\s*(?:<(?:[a-z]+_[a-z_]+|skill)[\s>]|# AGENTS\.md instructions)/;

/** Prompts, replies and reasoning. `form` is `response_item` for raw model traffic and `event_msg` for Codex's own. */
export function messageDrafts(form: string, payload: Payload, place: string, memory: Memory): Draft[] {
  if (payload.type === 'entered_review_mode') memory.isReviewing = true;
  if (payload.type === 'exited_review_mode') memory.isReviewing = undefined;
  const message = form === 'response_item' ? rawMessage(payload, memory) : markedMessage(payload);
  if (!message?.text.trim()) return [];
  if (form !== 'response_item' && message.kind === 'prompt') memory.marksPrompts = true;

  const last = memory.lastMessage;
  const mayRepeat = last?.form !== form || (memory.isReviewing && message.kind === 'prompt');
  const isRepeat = mayRepeat && last?.kind === message.kind && last.length === message.text.trim().length;
  memory.lastMessage = isRepeat ? undefined : { kind: message.kind, form, length: message.text.trim().length };
  if (isRepeat) return [];

  const kind = message.kind === 'prompt' && memory.subagent ? 'notice' : message.kind;
  const git = kind === 'prompt' && memory.branch ? { branch: memory.branch } : undefined;
  // The header's branch is known to hold only for the first prompt.
  if (git) memory.branch = undefined;
  return [{ ...message, id: `${kind}:${place}`, kind, git }];
}

function rawMessage(payload: Payload, { marksPrompts }: Memory): Message | undefined {
  if (payload.type === 'reasoning') return { kind: 'reasoning', text: wordsOf(payload.summary).join('\n\n') };
  if (payload.type === 'agent_message') return { kind: 'notice', text: wordsOf(payload.content).join('\n') };
  if (payload.type !== 'message') return undefined;
  if (payload.role === 'assistant') return reply(wordsOf(payload.content).join('\n'), payload);
  if (payload.role !== 'user' || marksPrompts || !isTyped(payload)) return undefined;
  return {
    kind: 'prompt',
    text: wordsOf(payload.content)
      .filter((text) => !INJECTED.test(text) && !/^<\/?image\b/.test(text))
      .join('\n'),
  };
}

function markedMessage(payload: Payload): Message | undefined {
  if (payload.type === 'user_message') return { kind: 'prompt', text: textOf(payload.message) };
  if (payload.type === 'agent_message') return reply(textOf(payload.message), payload);
  const { item } = payload;
  if (payload.type !== 'item_completed' || !isObject(item)) return undefined;
  if (item.type === 'UserMessage') return { kind: 'prompt', text: wordsOf(item.content).join('\n') };
  return item.type === 'AgentMessage' ? reply(wordsOf(item.content).join('\n'), item) : undefined;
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
