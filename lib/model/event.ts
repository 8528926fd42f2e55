/** The storage format that this release writes, and the newest that it reads. */
export const FORMAT_VERSION = 1;

export const HOOK_VERBS = [
  'session-start',
  'prompt',
  'tool-use',
  'model-update',
  'compaction',
  'stop',
  'session-end',
  'subagent-start',
  'subagent-end',
] as const;

export type HookVerb = (typeof HOOK_VERBS)[number];

/** A `prompt` always comes from a person; a `notice` is any other message to the model. Readers keep unknown kinds. */
export type EventKind = HookVerb | 'reply' | 'reasoning' | 'notice' | 'usage' | 'checkpoint' | (string & {});

/** `input` excludes cached tokens, for every agent. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cache_read: number;
  readonly cache_write: number;
}

/** A record of a call's start has `name` and `input`; a record of its end may have only `output`. */
export interface ToolCall {
  readonly id: string;
  readonly name?: string;
  /** In the agent's own structure. */
  readonly input?: unknown;
  readonly output?: string;
  readonly failed?: boolean;
  readonly exit_code?: number;
  /** The subagent that this call started. */
  readonly subagent?: string;
}

export interface GitContext {
  readonly branch?: string;
  readonly head?: string;
  /** `Name <email>` */
  readonly author?: string;
}

/** Why a tool call's bodies lose more than the secrets that the rules recognise. */
export type Guard = 'credential-file' | 'never-record';

/** One stored record, or the event that the records with one `id` fold into. docs/storage.md describes each field. */
export interface AgentTraceEvent {
  readonly v: number;
  readonly id: string;
  readonly session_id: string;
  readonly agent: string;
  /** RFC 3339, in UTC with milliseconds. */
  readonly at: string;
  readonly kind: EventKind;
  readonly source: 'hook' | 'transcript';
  /** The agent gave no id for this, so it stands only until the transcript's record replaces it. */
  readonly provisional?: boolean;
  /** The id of the provisional record that is part of this event. */
  readonly replaces?: string;
  /** Position in the transcript. */
  readonly seq?: number;
  /** The agent's own name for the turn. */
  readonly turn_id?: string;
  /** The subagent that this happened in. */
  readonly subagent?: string;
  readonly model?: string;
  readonly text?: string;
  /** The reply ended its turn. */
  readonly final?: boolean;
  /** Why a session started or ended, a turn stopped or a compaction ran; a subagent's type. */
  readonly reason?: string;
  readonly tool?: ToolCall;
  readonly ended_at?: string;
  /** Repository-relative, with `/`. */
  readonly files?: readonly string[];
  /** When a checkpoint's turn began. */
  readonly started_at?: string;
  /** A checkpoint's files whose state at the prompt or at the stop is not known exactly. `text` leaves them out. */
  readonly inexact?: readonly string[];
  /** A patch of those files, as far as they are known. It may hold changes from outside the turn. */
  readonly inexact_text?: string;
  /** When each of a checkpoint's files last changed, which tells a command's change from a person's. */
  readonly changed_at?: Readonly<Record<string, string>>;
  /** How many more files a checkpoint's turn changed than `files` names. */
  readonly more_files?: number;
  readonly guard?: Guard;
  readonly tokens?: Tokens;
  /** The part of `tokens.cache_write` that is kept for an hour, which costs more. */
  readonly cache_write_1h?: number;
  readonly git?: GitContext;
  /** The session that this one continues. */
  readonly origin?: string;
}

declare const redacted: unique symbol;

/** Only the redactor makes these, and the journal and the store accept nothing else. */
export type RedactedEvent = AgentTraceEvent & { readonly [redacted]: true };

/** A session's identity. */
export interface SessionKey {
  readonly agent: string;
  readonly id: string;
}
