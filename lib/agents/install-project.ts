import { join } from 'node:path';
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
  writeWithoutEntries,
  type ManagedFile,
} from '../hookfile/receipts.ts';
import type { HookFormat } from '../hookfile/target.ts';
import { LibraError } from '../model/errors.ts';
import { compareHooks, hooksFor, installedHooks, type Subscription } from './install-hooks.ts';
import type { Finding, Inspection, InstalledHook, Installer } from './installer.ts';

interface ProjectFile extends Pick<Installer, 'isPresent' | 'mcp'> {
  readonly provider: string;
  /** Relative to the work tree, with `/`. */
  readonly path: string;
}

export interface ProjectHooks extends ProjectFile {
  readonly format: HookFormat;
  readonly shell: Shell;
  readonly subscriptions: readonly Subscription[];
  /** The agent's own ways to switch hooks off. */
  obstacles?(document: JsonDocument, plan: Plan, repository: Repository): Finding[];
}

export interface ProjectPlugin extends ProjectFile {
  /** The whole file. It says `libra hooks <provider>` somewhere, which is how libra knows it for its own. */
  readonly source: string;
  readonly hooks: readonly Omit<InstalledHook, 'file'>[];
}

/** The installer of an agent that reads one JSON file of hooks in the project. */
export function hookFileInstaller(agent: ProjectHooks): Installer {
  const { provider, path, format, shell } = agent;
  const hooks = hooksFor(provider, shell, agent.subscriptions);
  const fileIn = (repository: Repository): HookFile => ({ ...repositoryFile(repository, path), format, provider });
  return {
    isPresent: agent.isPresent,
    mcp: agent.mcp,
    async enable(plan, repository, { local }) {
      await setVisibility(plan, repository, path, local);
      installHooks(plan, fileIn(repository), hooks);
    },
    disable(plan, repository) {
      uninstallHooks(plan, fileIn(repository));
      releaseExclusion(plan, repository, agent);
    },
    inspect(plan, repository) {
      const file = fileIn(repository);
      const document = openHookFile(plan, file);
      const installed = installedHooks(document, file, shell);
      if (installed.length === 0) return withoutHooks(plan, [file], () => isExcluded(plan, repository, path));
      const findings = [
        ...compareHooks(document, file, hooks),
        ...(agent.obstacles?.(document, plan, repository) ?? []),
      ];
      return { enabled: true, local: isExcluded(plan, repository, path), hooks: installed, findings };
    },
  };
}

/** The installer of an agent that loads a plugin file, all of which is libra's. */
export function pluginInstaller(agent: ProjectPlugin): Installer {
  const { provider, path, source } = agent;
  return {
    isPresent: agent.isPresent,
    mcp: agent.mcp,
    async enable(plan, repository, { local }) {
      const file = repositoryFile(repository, path);
      const text = plan.read(file.path);
      if (text?.trim() && !callsLibra(text, provider)) {
        throw new LibraError('file-in-the-way', `${file.path} is not libra's`, { hint: 'Rename it and try again.' });
      }
      await setVisibility(plan, repository, path, local);
      const receipt = (text?.trim() && readReceipt(plan, file)) || newReceipt(plan, file);
      if (!isSameText(text, source)) writeWithEntries(plan, file, source, receipt);
    },
    disable(plan, repository) {
      const file = repositoryFile(repository, path);
      if (callsLibra(plan.read(file.path), provider)) writeWithoutEntries(plan, file, undefined);
      else dropReceipt(plan, file);
      releaseExclusion(plan, repository, agent);
    },
    inspect(plan, repository) {
      const file = join(repository.workTree, path);
      const text = plan.read(file);
      if (!callsLibra(text, provider))
        return withoutHooks(plan, [repositoryFile(repository, path)], () => isExcluded(plan, repository, path));
      return {
        enabled: true,
        local: isExcluded(plan, repository, path),
        hooks: agent.hooks.map((hook) => ({ ...hook, file })),
        findings: isSameText(text, source) ? [] : [{ kind: 'stale', file, message: "libra's plugin is out of date" }],
      };
    },
  };
}

/** Files with none of libra's hooks. `disable` takes back a file's receipt, so with one left, something else took them. */
export function withoutHooks(plan: Plan, files: readonly ManagedFile[], isLocal: () => boolean): Inspection {
  const lost = files.filter((file) => readReceipt(plan, file));
  const message = "libra's hooks are gone, though they were never disabled";
  const findings = lost.map(({ path }): Finding => ({ kind: 'missing', file: path, message }));
  return { enabled: lost.length > 0, local: lost.length > 0 && isLocal(), hooks: [], findings };
}

export function releaseExclusion(plan: Plan, repository: Repository, file: Omit<ProjectFile, 'isPresent'>): void {
  stopExcludingIfUnused(plan, repository, file.path, `libra hooks ${file.provider}`);
}

function callsLibra(text: string | undefined, provider: string): boolean {
  return text?.includes(`libra hooks ${provider}`) ?? false;
}

/** A checkout may have changed the line endings. */
function isSameText(text: string | undefined, source: string): boolean {
  return text?.replaceAll('\r\n', '\n') === source;
}
