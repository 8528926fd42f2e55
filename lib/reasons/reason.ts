import * as v from 'valibot';
import { saysSomething } from '../model/gist.ts';
import type { Infer } from '../model/schema.ts';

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

/** Each label, with the words that it quotes. */
export function quotesOf({
  turn,
  prompt,
  intent,
  outcome,
}: Omit<Reason, 'at' | 'thread'>): [label: string, text: string][] {
  const quotes: [string, string | null][] =
    !intent || (intent.from === 'prompt' && intent.turn === turn)
      ? [['Intent', intent?.text ?? null]]
      : [
          ['Prompt', prompt],
          ['Intent', `(${intent.from} of turn ${intent.turn}) ${intent.text}`],
        ];
  quotes.push(['Outcome', outcome]);
  return quotes.flatMap(([label, text]) => (text ? [[label, text.replaceAll(/\n\s*\n/g, '\n')]] : []));
}

/** Whether a turn's prompt asks for something of its own. */
export function isRequest({ turn, intent }: Reason): boolean {
  return intent?.turn === turn && saysSomething(intent.text);
}
