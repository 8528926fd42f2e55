import type { Repository } from '../git/repository.ts';
import type { Shell } from '../hookfile/command.ts';
import type { Plan } from '../hookfile/plan.ts';
import type { Env } from '../support/environment.ts';

export interface EnableOptions {
  /** Write nothing that would be committed. */
  readonly local: boolean;
}

export interface InspectOptions {
  /** Do not start the agent to ask its version. */
  readonly quick?: boolean;
}

/** One of libra's hooks, as it stands in an agent's file. */
export interface InstalledHook {
  readonly file: string;
  readonly event: string;
  readonly verb: string;
  readonly command: string;
  readonly shell: Shell;
  readonly async: boolean;
}

/** A reason why sessions might not be recorded, or recorded twice. */
export interface Finding {
  readonly kind: 'missing' | 'stale' | 'flat-form' | 'duplicate' | 'disabled' | 'untrusted' | 'unparseable';
  readonly file: string;
  readonly message: string;
  /** What the user has to do. Left out where enabling again mends it. */
  readonly remedy?: string;
}

export interface Inspection extends EnableOptions {
  /** Whether this work tree is meant to be recorded; the findings say what stands in the way. */
  readonly enabled: boolean;
  readonly hooks: readonly InstalledHook[];
  readonly findings: readonly Finding[];
}

/** Both methods read through the plan, change nothing on disk, and throw `UnparseableFile`. */
export interface Uninstaller {
  disable(plan: Plan, repository: Repository): void;
  inspect(plan: Plan, repository: Repository, options?: InspectOptions): Inspection | Promise<Inspection>;
}

/** Plans the edits that connect one agent to libra. `lib/install` makes them, once every file has parsed. */
export interface Installer extends Uninstaller {
  /** Whether the agent is installed on this machine. */
  isPresent(env: Env): boolean;
  enable(plan: Plan, repository: Repository, options: EnableOptions): void | Promise<void>;
}
