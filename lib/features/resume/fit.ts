import type { PastMessage } from '../../agents/resumer.ts';
import { mapStrings } from '../../support/strings.ts';

/** About 80,000 tokens of code, which leaves over half of the smallest context for the work to come. */
const CONTEXT_CHARACTERS = 280_000;

const OLD_BODY_CHARACTERS = 400;

export interface Fitted {
  readonly messages: PastMessage[];
  readonly shortened: number;
  readonly dropped: number;
}

const sizeOf = (message: PastMessage): number => JSON.stringify(message).length;

/**
 * Fits a conversation into `budget` characters. What matters least goes first: the bodies of old tool calls, then old
 * tool calls, then old messages. The first prompt and the latest messages stay.
 */
export function fit(conversation: readonly PastMessage[], budget: number = CONTEXT_CHARACTERS): Fitted {
  const slots: (PastMessage | undefined)[] = [...conversation];
  let excess = conversation.reduce((sum, message) => sum + sizeOf(message), -budget);
  const reduce = (end: number, change: (message: PastMessage, index: number) => PastMessage | undefined): void => {
    for (let index = 0; index < end && excess > 0; index++) {
      const before = slots[index];
      if (!before) continue;
      const after = change(before, index);
      slots[index] = after;
      excess -= sizeOf(before) - (after ? sizeOf(after) : 0);
    }
  };
  const old = Math.max(0, slots.length - 20);
  reduce(slots.length, (message) => shorten(message, budget / 8));
  reduce(old, (message) => (message.role === 'tool' ? shorten(message, OLD_BODY_CHARACTERS) : message));
  reduce(old, (message) => (message.role === 'tool' ? undefined : message));
  reduce(slots.length, (message, index) => (index === 0 && message.role === 'user' ? message : undefined));

  const messages = slots.filter((message) => message !== undefined);
  const shortened = slots.filter((message, index) => message && message !== conversation[index]).length;
  return { messages, shortened, dropped: slots.length - messages.length };
}

/** Cuts the middle out of each string that is longer than `length`. */
function shorten(message: PastMessage, length: number): PastMessage {
  if (sizeOf(message) <= length) return message;
  const half = Math.floor(length / 2);
  return mapStrings(message, (text) => {
    if (text.length <= length) return text;
    const cut = `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`;
    // Half of a surrogate pair would make the provider refuse the request.
    return Buffer.from(cut).toString();
  });
}
