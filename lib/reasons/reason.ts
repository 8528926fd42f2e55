import * as v from 'valibot';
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
});
export type Reason = Infer<typeof Reason>;
