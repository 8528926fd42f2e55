import * as v from 'valibot';
import { saysSomething } from '../model/gist.ts';
import type { Infer } from '../model/schema.ts';
import { withoutMarkup } from '../text/markup.ts';

/** Words quoted from a turn. `…` stands for what is left out. */
const Quote = v.object({ text: v.string(), turn: v.number(), from: v.picklist(['prompt', 'reply']) });
export type Quote = Infer<typeof Quote>;

/** Why a turn did what it did. */
export const Reason = v.object({
  turn: v.number(),
  at: v.nullable(v.string()),
  prompt: v.nullable(v.string()),
  /** The prompt, or what it accepted or carried on. */
  intent: v.nullable(Quote),
  /** The agent's closing explanation. */
  outcome: v.nullable(v.string()),
  /** The turn whose request began the talk that led here, with no edit on the way. It may be this one. */
  thread: v.number(),
});
export type Reason = Infer<typeof Reason>;

/** Whether a turn's intent is its own prompt. */
export function isOwnIntent({ turn, intent }: Pick<Reason, 'turn' | 'intent'>): boolean {
  return intent?.from === 'prompt' && intent.turn === turn;
}

/** Each label, with the words that it quotes. */
export function quotesOf(reason: Omit<Reason, 'at' | 'thread'>): [label: string, text: string][] {
  const { prompt, intent, outcome } = reason;
  const isBorrowed = intent !== null && !isOwnIntent(reason);
  const quotes = {
    Prompt: isBorrowed && prompt,
    Intent: isBorrowed ? `(${intent.from} of turn ${intent.turn}) ${withoutMarkup(intent.text)}` : intent?.text,
    Outcome: outcome && withoutMarkup(outcome),
  };
  return Object.entries(quotes).flatMap(([label, text]) => (text ? [[label, text.replaceAll(/\n\s*\n/g, '\n')]] : []));
}

/** Whether a turn's prompt asks for something of its own. */
export function isRequest({ turn, intent }: Reason): boolean {
  return intent?.turn === turn && saysSomething(intent.text);
}

/** The turns, without any outcome that another turn, of those shown, quotes whole as its intent. */
export function withoutRepeats<Turn extends Reason>(turns: readonly Turn[], shown: readonly Reason[] = turns): Turn[] {
  const intents = new Set(shown.map(({ intent }) => intent?.text));
  return turns.map((turn) =>
    turn.outcome && intents.has(turn.outcome) && turn.intent?.text !== turn.outcome ? { ...turn, outcome: null } : turn,
  );
}
