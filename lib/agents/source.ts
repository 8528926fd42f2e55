import type { Env } from '../support/environment.ts';
import type { Draft } from './agent.ts';

/** What one path holds of one session. A session may have several transcripts, and a path may hold many sessions'. */
export interface Transcript {
  readonly path: string;
  /** For a subagent's transcript, the session that started it. */
  readonly sessionId: string;
  /** Where the session was started. */
  readonly cwd?: string;
  /** Roughly how many bytes there are to read. */
  readonly size: number;
  /** When this session's part was last written, in milliseconds. */
  readonly modifiedAt: number;
}

/**
 * Where reading a transcript has come to, in a form that only its source understands. It is kept on disk as JSON
 * without being redacted, so it holds ids, counts and flags, and never captured text. The source parses it on return.
 */
export type Cursor = unknown;

export interface ReadRequest {
  readonly path: string;
  readonly sessionId: string;
  /** From an earlier read, and not to be changed. With none, or one that no longer fits, reading starts afresh. */
  readonly cursor: Cursor;
  /** About how many bytes to read. Reading always makes some progress. */
  readonly budget: number;
}

export interface ReadResult {
  readonly cursor: Cursor;
  /** How much of the budget was used. */
  readonly bytes: number;
  /** How many records were left out because they are damaged or too large. */
  readonly skipped: number;
  /** Reading stopped at its budget, not at the end. */
  readonly hasMore: boolean;
  /** If much of the transcript so far is of no known form: how many records are, and how many gave conversation. */
  readonly misread?: { readonly unknown: number; readonly understood: number };
  /** Further paths that may hold transcripts of the same session, such as its subagents'. */
  readonly companions?: readonly string[];
}

/** Receives each draft, with the directory that its session was started in. */
export type TakeDraft = (draft: Draft, startedIn: string | undefined) => void;

/** The way to an agent's own history, however the agent stores it. A source never writes to that history. */
export interface TranscriptSource {
  /**
   * Raise this when the same transcript comes to give other drafts. Every transcript is then read again from its start,
   * and a draft that differs corrects the stored event with its id. See "Corrections" in docs/storage.md.
   */
  readonly reader?: number;
  /** How long after a hook a transcript may still be written, if no later hook is sure to come. */
  readonly lagMs?: number;
  /** A new session always gets a new path, so `status` need not look again at the paths of old ones. */
  readonly keepsSessionsApart?: boolean;
  /** The paths on this machine that may hold sessions started under or above `roots`; without `roots`, started anywhere. */
  locate(env: Env, roots: readonly string[] | undefined): string[];
  /** `locate` gives the same paths whatever the roots, so it need not be asked twice. */
  readonly ignoresRoots?: boolean;
  /** False if the raw text at `path` and its companions has no match, which is much quicker to tell than reading it. */
  mayMention?(path: string, pattern: RegExp): boolean;
  /** Whether a file in a folder given to `import --path` is meant as a transcript. The others are ignored. */
  isCandidate(path: string): boolean;
  /** Whether a file that no source lists is plainly something else, rather than a transcript that cannot be read. */
  isStray?(path: string): boolean;
  /** Text that changes whenever anything at `path` does; undefined if nothing is there. It must be as cheap as a `stat`. */
  versionOf(path: string): string | undefined;
  /**
   * The transcripts at `path`: none if nothing has been said there, and undefined if it is not in this agent's format.
   * A `LibraError` says why it cannot be read. With `quick`, the path may well be another agent's, so a brief look must
   * do, and anything in doubt gives undefined.
   */
  list(path: string, options: { readonly quick: boolean }): Promise<Transcript[] | undefined>;
  /** Whether a transcript, as `list` gave it, may hold something beyond `cursor`. */
  hasChanged(transcript: Transcript, cursor: Cursor): boolean;
  /**
   * Reads on from the cursor. Each draft has a time, and an `id` that is the same whenever it is read, so one that is
   * read again is stored once. A payload can name any path: one that holds nothing of the session gives undefined.
   * If it throws, as for a locked database, the cursor stays where it was and a later seal tries again.
   */
  read(request: ReadRequest, take: TakeDraft): Promise<ReadResult | undefined>;
}
