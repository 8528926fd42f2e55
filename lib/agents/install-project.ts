import type { Repository } from '../git/repository.ts';
import type { Shell } from '../hookfile/command.ts';
import { openHookFile, type HookFile } from '../hookfile/entries.ts';
import { isExcluded, setVisibility, stopExcludingIfUnused } from '../hookfile/exclude.ts';
import type { JsonDocument } from '../hookfile/json-document.ts';
import { installHooks, uninstallHooks } from '../hookfile/merge.ts';
import type { Plan } from '../hookfile/plan.ts';
import {
  dropReceipt,
  newReceipt,
  writeWithEntries,
  readReceipt,
  repositoryFile,
  userFile,
  writeWithoutEntries,
  type ManagedFile,
} from '../hookfile/receipts.ts';
import type { Hook } from '../hookfile/render.ts';
import type { HookFormat } from '../hookfile/target.ts';
import { LibraError } from '../model/errors.ts';
import type { Scope } from '../settings/recorded.ts';
import type { Env } from '../support/environment.ts';
import { compareHooks, hooksFor, installedHooks, type Subscription } from './install-hooks.ts';
import type { Finding, Inspection, HookReport, InstalledHook, Installer, UserInstaller } from './installer.ts';

interface ProjectFile extends Pick<Installer, 'isPresent' | 'isUsed' | 'mcp'> {
  readonly provider: string;
  /** Relative to the work tree, with `/`. */
  readonly path: string;
  /** The same file among the user's own settings, for an agent that reads one there. */
  readonly userWidePath?: (env: Env) => string;
  readonly userWideMcp?: UserInstaller['mcp'];
  /** What keeps the agent from using the project's file, such as a lack of trust in the project. */
  readonly projectObstacles?: (plan: Plan, repository: Repository) => Finding[];
}

export interface ProjectHooks extends ProjectFile {
  readonly format: HookFormat;
  readonly shell: Shell;
  readonly subscriptions: readonly Subscription[];
  /** The agent's own ways to switch hooks off. */
  obstacles?(document: JsonDocument): Finding[];
}

export interface ProjectPlugin extends ProjectFile {
  /** The whole file. It says `libra hooks <provider>` somewhere, which is how libra knows it for its own. */
  source(scope: Scope): string;
  hooks(scope: Scope): Omit<InstalledHook, 'file'>[];
  /** For a script that must be executable. */
  readonly mode?: number;
  /** What is wrong with an earlier libra's plugin, if it is more than its age. */
  faultOf?(text: string): string | undefined;
}

/** What libra does to one file of an agent's, in either scope. */
interface FileEditor {
  install(plan: Plan, file: ManagedFile, scope: Scope): void;
  uninstall(plan: Plan, file: ManagedFile): void;
  inspect(plan: Plan, file: ManagedFile, scope: Scope): HookReport;
}

/** The installer of an agent that reads one JSON file of hooks. */
export function hookFileInstaller(agent: ProjectHooks): Installer {
  const { provider, format, shell, subscriptions } = agent;
  const asHookFile = (file: ManagedFile): HookFile => ({ ...file, format, provider });
  const hooksIn = (scope: Scope): Hook[] => hooksFor(provider, shell, subscriptions, scope);
  return fileInstaller(agent, {
    install: (plan, file, scope) => installHooks(plan, asHookFile(file), hooksIn(scope)),
    uninstall: (plan, file) => uninstallHooks(plan, asHookFile(file)),
    inspect(plan, managed, scope) {
      const file = asHookFile(managed);
      const document = openHookFile(plan, file);
      const findings = [...compareHooks(document, file, hooksIn(scope)), ...(agent.obstacles?.(document) ?? [])];
      const hooks = installedHooks(document, file, shell).map((hook) => {
        const { answer = shell.answer } = subscriptions.find(({ event }) => event === hook.event) ?? {};
        return { ...hook, shell: { ...shell, answer } };
      });
      return { hooks, findings };
    },
  });
}

/** The installer of an agent that loads a plugin file, all of which is libra's. */
export function pluginInstaller(agent: ProjectPlugin): Installer {
  const { provider } = agent;
  return fileInstaller(agent, {
    install(plan, file, scope) {
      const [text, source] = [plan.read(file.path), agent.source(scope)];
      if (text?.trim() && !callsLibra(text, provider)) {
        throw new LibraError('file-in-the-way', `${file.path} is not libra's`, { hint: 'Rename it and try again.' });
      }
      const receipt = (text?.trim() && readReceipt(plan, file)) || newReceipt(plan, file);
      if (!isSameText(text, source)) writeWithEntries(plan, file, source, receipt);
      if (text === undefined) plan.write(file.path, source, { mode: agent.mode });
    },
    uninstall(plan, file) {
      if (callsLibra(plan.read(file.path), provider)) writeWithoutEntries(plan, file, undefined);
      else dropReceipt(plan, file);
    },
    inspect(plan, { path: file }, scope) {
      const text = plan.read(file);
      if (!callsLibra(text, provider))
        return { hooks: [], findings: [{ kind: 'missing', file, message: "libra's plugin is missing" }] };
      const isCurrent = isSameText(text, agent.source(scope));
      const message = ["libra's plugin is out of date", agent.faultOf?.(text ?? '')].filter(Boolean).join(', and ');
      return {
        hooks: agent.hooks(scope).map((hook) => ({ ...hook, file })),
        findings: isCurrent ? [] : [{ kind: 'stale', file, message }],
      };
    },
  });
}

function fileInstaller(agent: ProjectFile, editor: FileEditor): Installer {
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
  stopExcludingIfUnused(plan, repository, file.path, `libra hooks ${file.provider}`);
}

function callsLibra(text: string | undefined, provider: string): boolean {
  return text?.includes(`libra hooks ${provider}`) ?? false;
}

/** A checkout may have changed the line endings. */
function isSameText(text: string | undefined, source: string): boolean {
  return text?.replaceAll('\r\n', '\n') === source;
}
