import type { Env } from '../support/environment.ts';

export interface PastCall {
  readonly role: 'tool';
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** Set if the call ran a shell command, which every agent has a tool of its own for. */
  readonly command?: string;
  readonly output: string;
  readonly failed: boolean;
}

/** One step of a stored conversation, in terms that any agent can be told. */
export type PastMessage = { readonly role: 'user' | 'assistant'; readonly text: string } | PastCall;

export interface Continuation {
  /** A new UUID. */
  readonly id: string;
  readonly cwd: string;
  readonly env: Env;
  /** In RFC 3339. */
  readonly at: string;
  /** Starts with the user and ends with the assistant. */
  readonly messages: readonly PastMessage[];
}

export interface NativeTranscript {
  readonly path: string;
  readonly records: readonly object[];
  /** What the user runs in `cwd` to go on. */
  readonly command: string;
}

/** Lays a conversation out as the agent's own transcript, with no usage, since nothing was spent on it here. */
export type Resumer = (continuation: Continuation) => NativeTranscript;
