import type { Repository } from '../git/repository.ts';
import { isExcluded, setVisibility, stopExcludingIfUnused } from '../hookfile/exclude.ts';
import type { Plan } from '../hookfile/plan.ts';
import { readReceipt, repositoryFile, userFile, type ManagedFile } from '../hookfile/receipts.ts';
import { hookMark, type Scope } from '../settings/recorded.ts';
import type { Env } from '../support/environment.ts';
import type { Finding, Inspection, HookReport, Installer, UserInstaller } from './installer.ts';

/** An agent whose hooks are all in one file. */
export interface ProjectFile extends Pick<Installer, 'isPresent' | 'isUsed' | 'mcp'> {
  readonly provider: string;
  /** Relative to the work tree, with `/`. */
  readonly path: string;
  /** The same file among the user's own settings, for an agent that reads one there. */
  readonly userWidePath?: (env: Env) => string;
  readonly userWideMcp?: UserInstaller['mcp'];
  /** What keeps the agent from using the project's file, such as a lack of trust in the project. */
  readonly projectObstacles?: (plan: Plan, repository: Repository) => Finding[];
}

/** What libra does to one file of an agent's, in either scope. */
export interface FileEditor {
  install(plan: Plan, file: ManagedFile, scope: Scope): void;
  uninstall(plan: Plan, file: ManagedFile): void;
  inspect(plan: Plan, file: ManagedFile, scope: Scope): HookReport;
}

export function fileInstaller(agent: ProjectFile, editor: FileEditor): Installer {
  const { path, userWidePath, isPresent, isUsed, mcp } = agent;
  return {
    isPresent,
    isUsed,
    mcp,
    user: userWidePath && {
      ...userInstaller((env) => userFile(env, userWidePath(env)), editor),
      mcp: agent.userWideMcp,
    },
    async enable(plan, repository, { local }) {
      await setVisibility(plan, repository, path, local);
      editor.install(plan, repositoryFile(repository, path), 'project');
    },
    disable(plan, repository) {
      editor.uninstall(plan, repositoryFile(repository, path));
      releaseExclusion(plan, repository, agent);
    },
    inspect(plan, repository) {
      const file = repositoryFile(repository, path);
      const isLocal = (): boolean => isExcluded(plan, repository, path);
      const report = editor.inspect(plan, file, 'project');
      if (report.hooks.length === 0) return withoutHooks(plan, [file], isLocal);
      const findings = [...report.findings, ...(agent.projectObstacles?.(plan, repository) ?? [])];
      return { enabled: true, local: isLocal(), hooks: report.hooks, findings };
    },
  };
}

function userInstaller(fileOf: (env: Env) => ManagedFile, editor: FileEditor): UserInstaller {
  return {
    enable: (plan, env) => editor.install(plan, fileOf(env), 'user'),
    disable: (plan, env) => editor.uninstall(plan, fileOf(env)),
    inspect: (plan, env) => editor.inspect(plan, fileOf(env), 'user'),
  };
}

/** Files with none of libra's hooks. `disable` takes back a file's receipt, so with one left, something else took them. */
export function withoutHooks(plan: Plan, files: readonly ManagedFile[], isLocal: () => boolean): Inspection {
  const lost = files.filter((file) => readReceipt(plan, file));
  const message = "libra's hooks are gone, though they were never disabled";
  const findings = lost.map(({ path }): Finding => ({ kind: 'missing', file: path, message }));
  return { enabled: lost.length > 0, local: lost.length > 0 && isLocal(), hooks: [], findings };
}

export function releaseExclusion(
  plan: Plan,
  repository: Repository,
  file: Pick<ProjectFile, 'provider' | 'path'>,
): void {
  stopExcludingIfUnused(plan, repository, file.path, hookMark(file.provider));
}
