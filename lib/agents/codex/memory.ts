/** What the reader of one rollout remembers. It is a type, not an interface, to fit `ReaderMemory`. */
export type Memory = {
  /** The thread of the latest `session_meta`, which in copied history is the origin's. */
  thread?: string;
  /** Set in a subagent's rollout. */
  subagent?: string;
  /** Another agent gave this thread its task, so no prompt in it is a person's. */
  isDelegated?: boolean;
  /** Codex runs this thread for its own sake. */
  isChore?: boolean;
  /** The thread whose history a subagent's rollout starts with, until the subagent's own first turn. */
  copiedFrom?: string;
  /** That thread's turns, where ids do not tell their time. */
  parentTurns?: string[];
  /** The present turn is part of that history. */
  isReplaying?: boolean;
  /** The ordinal at which a subagent's own records begin, after the history copied from its parent. */
  ownFrom?: number;
  /** The header's time, which is the only one in the oldest rollouts. */
  startedAt?: string;
  /** The latest time that an event was named after, and how many of each kind were. */
  moment?: { at: string; counts: Record<string, number> };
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
  /** The latest message. A raw prompt is held until it is marked, and then takes `heldId`. */
  lastMessage?: { kind: string; form: string; length: number; heldId?: string };
  /** Tells a new goal from the one before. */
  goal?: string;
  /** The call of a `!command` that the model has not been told of yet. */
  shellEscape?: string;
  /** A review is under way, whose prompt is written twice in one form. */
  isReviewing?: boolean;
  /** Code-mode scripts that have not ended, each with where its record is. */
  scripts?: [call: string, kept: number][];
};
