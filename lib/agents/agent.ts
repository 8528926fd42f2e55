import type { AgentTraceEvent, HookVerb, ToolCall } from '../model/event.ts';
import type { ToolView } from '../model/tool-view.ts';
import type { HookedAgent } from '../settings/recorded.ts';
import type { Env } from '../support/environment.ts';
import type { Installer, Uninstaller } from './installer.ts';
import type { Resumer } from './resumer.ts';
import type { TranscriptSource } from './source.ts';

/** What an agent said, before libra stamps, redacts and stores it. */
export interface Draft extends Omit<AgentTraceEvent, 'v' | 'id' | 'session_id' | 'agent' | 'at' | 'source' | 'files'> {
  /** Left out where the agent gives none; the record then gets a random one. */
  readonly id?: string;
  /** Anything that `Date` reads. A hook's draft defaults to the time that the hook started. */
  readonly at?: string | number;
  /** The files that a tool call names, as the agent wrote them. */
  readonly paths?: readonly string[];
  /** What relative `paths` start from. */
  readonly cwd?: string;
  /** Where the turn ran, for an agent whose sessions can move between projects. Other projects' turns are left out. */
  readonly project?: string;
}

export interface HookReading {
  readonly sessionId: string;
  readonly cwd?: string;
  /** The transcripts that the payload leads to. Sealing checks that they belong to the session. */
  readonly transcripts: readonly (string | null | undefined)[];
  readonly drafts: readonly Draft[];
  /** A person's turn starts, for an agent whose hooks do not have the prompt. */
  readonly startsTurn?: boolean;
}

/** Gives undefined for a payload that is not to be recorded, and throws `bad-payload` for an invalid one. */
export type ReadHook = (verb: HookVerb, payload: unknown, env: Env, cwd: string) => HookReading | undefined;

/** All that libra knows about one agent. Every hook loads this of every agent, so the rest is behind `import()`. */
export interface Agent extends HookedAgent {
  readonly label: string;
  /** The directory that the session was started in, for an agent whose hooks follow its `cd`. */
  launchDirectory?(env: Env): string | undefined;
  /** For an agent that also runs other agents' hooks: whether it made this payload, whichever hook it came through. */
  recognises?(payload: Readonly<Record<string, unknown>>, env: Env): boolean;
  viewTool(tool: ToolCall): ToolView;
  /** What a call is matched by, for an agent whose hooks and transcript differ on its name and input. */
  callKey?(tool: ToolCall): string;
  /** Loads the agent's `hook.ts`, which the build makes a chunk of. */
  hook(): Promise<ReadHook>;
  installer(): Promise<Installer>;
  transcripts?(): Promise<TranscriptSource>;
  /** `import` cannot tell which of its transcripts are a repository's, and takes them only by `--path`. */
  readonly importNeedsPath?: boolean;
  resumer?(): Promise<Resumer>;
}

/** An agent that libra does not capture, and whose stale hooks it only removes. */
export interface RetiredAgent {
  readonly name: string;
  readonly label: string;
  installer(): Promise<Uninstaller>;
}
