import * as v from 'valibot';
import { MAX_CALL_TOKENS } from './limits.ts';
import { Count, openName, Time, type Infer } from './schema.ts';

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

export function endsTurn(verb: string): boolean {
  return verb === 'stop' || verb === 'session-end';
}

/** A `prompt` always comes from a person; a `notice` is any other message to the model. Readers keep unknown kinds. */
export type EventKind =
  | HookVerb
  | 'reply'
  | 'reasoning'
  /** With `reason: 'task'`, what a subagent was asked to do. It is the title of a session that has no prompt. */
  | 'notice'
  | 'usage'
  | 'checkpoint'
  /** A person rewound the files or reverted a turn, as `reason` says. `text` tells it in words. */
  | 'rewind'
  /** The person took turns back. One of `from_prompt`, `after_prompt`, `turns` and `from_ordinal` says which. */
  | 'withdrawal'
  /** `text` is a name for the session, and `reason` says who gave it: `person` or `agent`. */
  | 'title'
  /** `text` is the address of a pull request that the session links to. */
  | 'pull-request'
  /** The agent did this for its own sake; `reason` says what. A session with no prompt or task is then not listed. */
  | 'housekeeping'
  /** `git.author` is whose the session is, as `import --as` was told. It wins over the prompts' author. */
  | 'author'
  /** `billed` is what the agent says that the session has cost so far. */
  | 'cost'
  /** The event with this `id`, which an older reader stored, never happened. */
  | 'retracted'
  | (string & {});

/**
 * Why a tool call's bodies lose more than the secrets that the rules recognise. With `credential-lines`, a credential
 * file's `NAME=value` lines stand among other output.
 */
export type Guard = 'credential-file' | 'credential-lines' | 'never-record';

/** Why a tool call keeps its paths and loses the content of its files. */
export type Withheld = 'outside-repository' | 'ignored-file' | 'never-record';

const text = v.optional(v.string());
const flag = v.optional(v.boolean());
const paths = v.optional(v.array(v.string()));
const CallCount = v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_CALL_TOKENS));

/** `input` excludes cached tokens, for every agent. */
const Tokens = v.object({ input: CallCount, output: CallCount, cache_read: CallCount, cache_write: CallCount });
export type Tokens = Infer<typeof Tokens>;

/** A record of a call's start has `name` and `input`; a record of its end may have only `output`. */
const ToolCall = v.object({
  id: v.string(),
  name: text,
  /** In the agent's own structure. */
  input: v.optional(v.unknown()),
  output: text,
  failed: flag,
  exit_code: v.optional(v.number()),
  /** The subagent that this call started. */
  subagent: text,
});
export type ToolCall = Infer<typeof ToolCall>;

/** `author` is `Name <email>`. */
const GitContext = v.object({ branch: text, head: text, author: text });
export type GitContext = Infer<typeof GitContext>;

/**
 * One stored record, or the event that the records with one `id` fold into. docs/storage.md describes each field.
 * Check records with `v.is`: parsing would drop the fields that a later release has added.
 */
export const AgentTraceEvent = v.object({
  v: v.literal(FORMAT_VERSION),
  id: v.string(),
  session_id: v.string(),
  agent: v.string(),
  at: Time,
  kind: openName<EventKind>(),
  source: v.optional(openName<'hook' | 'transcript'>()),
  /** The agent gave no id for this, so it stands only until the transcript's record replaces it. */
  provisional: flag,
  /** The witness has no time for this, so `at` is only no later than it happened. */
  undated: flag,
  /** The id of the provisional record that is part of this event. */
  replaces: text,
  /** The version of the reader that found this in the transcript. What a newer one says of an event wins. */
  reader: v.optional(Count),
  /** Position in the transcript; a time in milliseconds if the agent rewrites its transcripts. */
  seq: v.optional(v.number()),
  /** The agent's own name for the turn. */
  turn_id: text,
  /** The subagent that this happened in. */
  subagent: text,
  model: text,
  text,
  /** The reply ended its turn. */
  final: flag,
  /** Why a session started or ended, a turn stopped or a compaction ran; a subagent's type. */
  reason: text,
  tool: v.optional(ToolCall),
  ended_at: v.optional(Time),
  /** Repository-relative, with `/`. */
  files: paths,
  /** When a checkpoint's turn began. */
  started_at: v.optional(Time),
  /** A checkpoint's files whose state at the prompt or at the stop is not known exactly. `text` leaves them out. */
  inexact: paths,
  /** A patch of those files, as far as they are known. It may hold changes from outside the turn. */
  inexact_text: text,
  /** When each of a checkpoint's files last changed, which tells a command's change from a person's. */
  changed_at: v.optional(v.record(v.string(), Time)),
  /** How many more files a checkpoint's turn changed than `files` names. */
  more_files: v.optional(Count),
  /** The ids of the checkpoints whose changes a rewind took back, and of those whose changes it brought back. */
  undoes: v.optional(v.array(v.string())),
  redoes: v.optional(v.array(v.string())),
  guard: v.optional(openName<Guard>()),
  withheld: v.optional(openName<Withheld>()),
  tokens: v.optional(Tokens),
  /** The part of `tokens.cache_write` that is kept for an hour, which costs more. */
  cache_write_1h: v.optional(CallCount),
  /** `tokens` is the total of this many model calls, which the agent does not report one by one. */
  calls: v.optional(CallCount),
  /** What the agent says that `tokens` cost, in US dollars. */
  cost_usd: v.optional(CallCount),
  /** The agent's running totals for each model, with what it says that they cost. */
  billed: v.optional(v.array(v.object({ model: v.string(), tokens: Tokens, cost_usd: CallCount }))),
  git: v.optional(GitContext),
  /** The session that this one continues. */
  origin: text,
  /** A withdrawal takes back the prompt with this id, and all that followed it. */
  from_prompt: text,
  /** A withdrawal goes back to the end of this prompt's turn, which stands again if it was withdrawn. */
  after_prompt: text,
  /** A withdrawal takes back this many of the turns that still stand. */
  turns: v.optional(Count),
  /** A withdrawal takes back the turns that still stand and whose prompts have this `ordinal` or a higher one. */
  from_ordinal: v.optional(Count),
  /** The agent's own number for a prompt, which rises along each branch of a conversation. */
  ordinal: v.optional(Count),
});
export type AgentTraceEvent = Infer<typeof AgentTraceEvent>;

declare const redacted: unique symbol;

/** Only the redactor makes these, and the journal and the store accept nothing else. */
export type RedactedEvent = AgentTraceEvent & { readonly [redacted]: true };

/** A session's identity. */
export interface SessionKey {
  readonly agent: string;
  readonly id: string;
}
