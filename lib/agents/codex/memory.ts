/** What the reader of one rollout remembers. It is a type, not an interface, to fit `ReaderMemory`. */
export type Memory = {
  /** The thread of the latest `session_meta`, which in copied history is the origin's. */
  thread?: string;
  /** Set in a subagent's rollout. */
  subagent?: string;
  /** The ordinal at which a subagent's own records begin, after the history copied from its parent. */
  ownFrom?: number;
  /** The header's time, which is the only one in the oldest rollouts. */
  startedAt?: string;
  turn?: string;
  model?: string;
  cwd?: string;
  branch?: string;
  /** The rollout has a record for each command inside a code-mode script. */
  hasItems?: boolean;
  /** The rollout has `token_usage_record`s, which its `token_count`s only repeat. */
  hasUsageRecords?: boolean;
  /** The running totals as of the latest `token_count`. */
  counted?: { input_tokens: number; cached_input_tokens?: number; output_tokens: number };
  /** The rollout marks what the person typed, so other messages in the user's role are injected context. */
  marksPrompts?: boolean;
  /** The latest message. Most are written twice in a row, once in each form. */
  lastMessage?: { kind: string; form: string; length: number };
  /** A review is under way, whose prompt is written twice in one form. */
  isReviewing?: boolean;
  /** Code-mode scripts that have not ended. */
  scripts?: string[];
};
