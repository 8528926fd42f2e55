import type { SessionKey } from '../model/event.ts';

/** What a write did with each of its lines. */
export const MARK = { written: '+', kept: '=', moved: '>' } as const;

/** One tool call. Times are in milliseconds. */
export interface Act {
  readonly call: string;
  readonly at: number;
  readonly turn: number;
  readonly model: string | null;
}

/** A stretch of one file as a call left it. */
export interface Passage {
  /** The keys of its lines, without blank ones. */
  readonly keys: readonly string[];
  /** One `MARK` for each key. */
  readonly marks: string;
  /** The keys of the lines that the call took out. */
  readonly removed: readonly string[];
  /** The old and new text at the ends of an edit, which may each be part of a longer line. */
  readonly swaps?: readonly (readonly [before: string, after: string])[];
  /** The edit was made wherever its old text stood. */
  readonly everywhere?: boolean;
}

export interface Write extends Act, Passage {
  readonly path: string;
  /** `edit`: a tool's input. `shell`: text in a command. `turn`: a change that a command left in the work tree. */
  readonly via: 'edit' | 'shell' | 'turn';
}

/** A shell call that ran `git commit`. */
export interface CommitCall extends Act {
  readonly end: number;
  /** The command and the start of its output. */
  readonly text: string;
}

export interface Author extends SessionKey {
  readonly title: string;
  readonly origin: string | null;
  readonly last_event_at: string;
  /** By turn, for the turns that wrote or committed. */
  readonly prompts: Readonly<Record<number, { readonly at: string; readonly title: string; readonly text: string }>>;
}

/** All that attribution needs from one session. */
export interface Evidence {
  readonly session: Author;
  readonly writes: readonly Write[];
  readonly commits: readonly CommitCall[];
}

/** An act together with the session that made it. */
export type Signed<Kind extends Act = Write> = Kind & { readonly session: Author };
