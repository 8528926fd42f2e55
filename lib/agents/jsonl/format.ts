import type { Draft } from '../agent.ts';
import type { TranscriptSource } from '../source.ts';
import type { Content } from './content.ts';

export interface Line {
  /** Undefined for a line that is torn, or longer than the limit. */
  readonly record: unknown;
  /** The offset at which reading goes on after it. */
  readonly end: number;
}

/** The parsed records at each end of a file. A short file's are in both. */
export interface FileSample {
  /** Without the `.zst` of a compressed file. */
  readonly path: string;
  readonly head: readonly unknown[];
  readonly tail: readonly unknown[];
}

export interface FileIdentity {
  /** For a subagent's file, the session that started it. */
  readonly sessionId: string;
  /** Where the session was started. */
  readonly cwd?: string;
  /** The first time in the file, for the records before it that have none. */
  readonly at?: string;
}

/** What a reader must remember between two seals of one file. It is part of the cursor, so it holds no captured text. */
export type ReaderMemory = Record<string, unknown>;

/** Lets a reader come back to an earlier record, whose text its memory may not hold. */
export interface RecordKeeper {
  /** Gives a number by which the record in hand can be had again, in this seal or a later one. */
  keep(): number;
  recall(kept: number): unknown;
}

/** A name that the agent keeps for a session outside its transcript. */
export interface GivenName {
  readonly text: string;
  readonly by: 'person' | 'agent';
  /** When it was given, in milliseconds. */
  readonly at: number;
}

/** What `jsonlSource` needs to know about one agent's files. */
export interface JsonlFormat extends Pick<TranscriptSource, 'reader' | 'lagMs' | 'locate' | 'ignoresRoots'> {
  /** The agent may cut or renumber a file, or go on in another, so records are put in order by time and not by line. */
  readonly isRewritten?: boolean;
  /** Whether a file goes on from the session's first, which is then finished. */
  isSequel?(path: string): boolean;
  /** Tells by content whose file this is; undefined for any other format. */
  identify(sample: FileSample): FileIdentity | undefined;
  /** Whether a record is one that the agent writes even when nothing is said. A file of only these is no fault. */
  isBookkeeping?(record: unknown): boolean;
  /** Whether a record that gave no conversation is of a known form. Many others show that the format has changed. */
  isKnown(record: unknown): boolean;
  nameOf?(path: string, sessionId: string): GivenName | undefined;
  /** Further files of the same session, such as its subagents'. */
  companions?(path: string): string[];
  /** A file's records from `offset` on, if they are not simply its lines. */
  split?(content: Content, offset: number): Iterable<Line>;
  /** The bytes of a line that `read` has no use for, and without which it is still JSON. They are never parsed. */
  skippableRange?(line: Buffer): readonly [start: number, end: number] | undefined;
  /** The events in one record, which is the file's `seq`th. It may update `memory`, and must not throw for any JSON. */
  read(record: unknown, seq: number, memory: ReaderMemory, path: string, keeper: RecordKeeper): Draft[];
}
