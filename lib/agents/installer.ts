import type { Repository } from '../git/repository.ts';
import type { Shell } from '../hookfile/command.ts';
import type { Plan } from '../hookfile/plan.ts';
import type { Scope } from '../settings/recorded.ts';
import type { Env } from '../support/environment.ts';

export interface EnableOptions {
  /** Write nothing that would be committed. */
  readonly local: boolean;
}

export interface InspectOptions {
  /** Do not start the agent to ask its version. */
  readonly quick?: boolean;
  /** For user-wide hooks: the repository, if any, whose own settings may switch them off. */
  readonly repository?: Repository;
}

/** One of libra's hooks, as it stands in an agent's file. */
export interface InstalledHook {
  readonly file: string;
  readonly event: string;
  readonly verb: string;
  readonly command: string;
  /** What Windows runs, if it is there. */
  readonly windowsCommand?: string;
  readonly shell: Shell;
  readonly async: boolean;
}

/** A reason why sessions might not be recorded, or recorded twice; or, of kind `mcp`, not be recalled. */
export interface Finding {
  readonly kind: 'missing' | 'stale' | 'flat-form' | 'duplicate' | 'disabled' | 'untrusted' | 'unparseable' | 'mcp';
  readonly file: string;
  readonly message: string;
  /** What the user has to do. Left out where enabling again mends it. */
  readonly remedy?: string;
  /** `user` if it is about what `enable --global` installed. */
  readonly scope?: Scope;
}

export interface Inspection extends EnableOptions {
  /** Whether this work tree is meant to be recorded; the findings say what stands in the way. */
  readonly enabled: boolean;
  readonly hooks: readonly InstalledHook[];
  /** Whether the agent has libra's MCP server. */
  readonly mcp?: boolean;
  readonly findings: readonly Finding[];
}

/** Both methods read through the plan, change nothing on disk, and throw `UnparseableFile`. */
export interface Uninstaller {
  /** Left out for an agent that takes no MCP server. */
  readonly mcp?: McpRegistrar;
  disable(plan: Plan, repository: Repository): void;
  inspect(plan: Plan, repository: Repository, options?: InspectOptions): Inspection | Promise<Inspection>;
}

/** Where libra's MCP server was registered. */
export interface McpRegistration extends EnableOptions {
  readonly file: string;
  /** False if something else has removed it since. */
  readonly isPresent: boolean;
}

/**
 * Plans the edits that give an agent libra's MCP server, in a repository or for the user.
 * Agents that read the same file share one.
 */
export interface McpRegistrar<Owner = Repository> {
  register(plan: Plan, owner: Owner, options: EnableOptions): void | Promise<void>;
  unregister(plan: Plan, owner: Owner): void;
  inspect(plan: Plan, owner: Owner): McpRegistration | undefined;
}

/** libra's hooks in one scope, and how they differ from what it would install. */
export type HookReport = Pick<Inspection, 'hooks' | 'findings'>;

/**
 * Plans the edits to the user's own settings, whose hooks fire in every folder. Their commands come from `hooksFor`
 * with the scope `user`, and their receipts from `userFile`. Which repositories they record is not the agent's matter.
 */
export interface UserInstaller {
  readonly mcp?: McpRegistrar<Env>;
  enable(plan: Plan, env: Env): void | Promise<void>;
  disable(plan: Plan, env: Env): void;
  /** Asked only while they are meant to be there, so hooks that are gone are a finding. */
  inspect(plan: Plan, env: Env, options?: InspectOptions): HookReport | Promise<HookReport>;
}

/** Plans the edits that connect one agent to libra. `lib/install` makes them, once every file has parsed. */
export interface Installer extends Uninstaller {
  /** Whether the agent is installed on this machine. */
  isPresent(env: Env): boolean;
  /** Whether it has had a session on this machine. `hasContent` of its history's folder tells. */
  isUsed(env: Env): boolean;
  /** Its `local` hooks go in a file that is meant for one person, and so hide none of the project's from git. */
  readonly hasPersonalFile?: boolean;
  /** Left out for an agent that reads no hooks of the user's. */
  readonly user?: UserInstaller;
  enable(plan: Plan, repository: Repository, options: EnableOptions): void | Promise<void>;
}
