import type { Shell } from '../hookfile/command.ts';
import { openHookFile, type HookFile } from '../hookfile/entries.ts';
import type { JsonDocument } from '../hookfile/json-document.ts';
import { installHooks, uninstallHooks } from '../hookfile/merge.ts';
import type { ManagedFile } from '../hookfile/receipts.ts';
import type { Hook } from '../hookfile/render.ts';
import type { HookFormat } from '../hookfile/target.ts';
import type { Scope } from '../settings/recorded.ts';
import { fileInstaller, type ProjectFile } from './install-file.ts';
import { compareHooks, hooksFor, installedHooks, type Subscription } from './install-hooks.ts';
import type { Finding, Installer } from './installer.ts';

export interface ProjectHooks extends ProjectFile {
  readonly format: HookFormat;
  readonly shell: Shell;
  readonly subscriptions: readonly Subscription[];
  /** The agent's own ways to switch hooks off. */
  obstacles?(document: JsonDocument): Finding[];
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
