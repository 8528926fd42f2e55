import * as v from 'valibot';
import type { Infer } from '../model/schema.ts';

/** What a write did with each of its lines. */
export const MARK = { written: '+', kept: '=', moved: '>' } as const;

/** Which tool call did something. Times are in milliseconds. */
const Act = v.object({
  /** The id of the call's event. */
  call: v.string(),
  at: v.number(),
  turn: v.number(),
  model: v.nullable(v.string()),
});
export type Act = Infer<typeof Act>;

/** A stretch of one file as a call left it. */
const Stretch = v.object({
  /** The keys of its lines, without blank ones. */
  keys: v.array(v.string()),
  /** One `MARK` for each key. */
  marks: v.string(),
  /** The keys of the lines that the call took out. */
  removed: v.array(v.string()),
  /** The old and new text at the ends of an edit, which may each be part of a longer line. */
  swaps: v.optional(v.array(v.tuple([v.string(), v.string()]))),
  /** The edit was made wherever its old text stood. */
  everywhere: v.optional(v.boolean()),
});
export type Stretch = Infer<typeof Stretch>;

export const Write = v.object({
  ...Act.entries,
  ...Stretch.entries,
  path: v.string(),
  /** `edit`: a tool's input. `shell`: text in a command. `turn`: a change that a command left in the work tree. */
  via: v.picklist(['edit', 'shell', 'turn']),
});
export type Write = Infer<typeof Write>;

/** A shell call that ran `git commit`. `text` is the command and the start of its output. */
export const CommitCall = v.object({ ...Act.entries, end: v.number(), text: v.string() });
export type CommitCall = Infer<typeof CommitCall>;

/** What one session wrote and committed. */
export interface Evidence {
  readonly writes: readonly Write[];
  readonly commits: readonly CommitCall[];
}
