import type { Env } from '../support/environment.ts';
import type { Draft } from './agent.ts';

/** The parsed records at each end of a file. A short file's are in both. */
export interface TranscriptSample {
  readonly path: string;
  readonly head: readonly unknown[];
  readonly tail: readonly unknown[];
}

export interface TranscriptIdentity {
  /** For a subagent's file, the session that started it. */
  readonly sessionId: string;
  /** Where the session was started. */
  readonly cwd?: string;
}

/**
 * What a reader must remember between two seals of one file. It is kept on disk as JSON without being redacted,
 * so it holds ids, counts and flags, and never captured text.
 */
export type ReaderMemory = Record<string, unknown>;

/** An agent's JSONL transcript. Every draft from it has an `id` that is the same each time that it is read. */
export interface TranscriptFormat {
  /** How long after a hook its transcript may still be written, if no later hook is sure to come. */
  readonly lagMs?: number;
  /** Tells by content whose file this is; undefined for any other format. */
  identify(sample: TranscriptSample): TranscriptIdentity | undefined;
  /** Whether a record is one that the agent writes even when nothing is said. A file of only these is no fault. */
  isBookkeeping?(record: unknown): boolean;
  /** The files on this machine that may hold sessions started under `roots`. */
  locate(env: Env, roots: readonly string[]): string[];
  /** Further files of the same session, such as its subagents'. */
  companions?(path: string): string[];
  /** The bytes of a line that `read` has no use for, and without which it is still JSON. They are never parsed. */
  skippableRange?(line: Buffer): readonly [start: number, end: number] | undefined;
  /** The events in one record, which is the file's `seq`th. It may update `memory`. */
  read(record: unknown, seq: number, memory: ReaderMemory): Draft[];
}
