import { dropReceipt, newReceipt, writeWithEntries, readReceipt, writeWithoutEntries } from '../hookfile/receipts.ts';
import { LibraError } from '../model/errors.ts';
import { hookMark, type Scope } from '../settings/recorded.ts';
import { fileInstaller, type ProjectFile } from './install-file.ts';
import type { Subscription } from './install-hooks.ts';
import type { Installer } from './installer.ts';
import { senderHooks, senderSource } from './plugin-sender.ts';

export interface ProjectPlugin extends ProjectFile {
  readonly subscriptions: readonly Subscription[];
  /** The whole file, given the code of `senderSource`. libra knows the file for its own by that code. */
  source(sender: string): string;
  /** For a script that must be executable. */
  readonly mode?: number;
  /** What is wrong with an earlier libra's plugin, if it is more than its age. */
  faultOf?(text: string): string | undefined;
}

/** The installer of an agent that loads a plugin file, all of which is libra's. */
export function pluginInstaller(agent: ProjectPlugin): Installer {
  const { provider, subscriptions } = agent;
  const sourceIn = (scope: Scope): string => agent.source(senderSource(provider, scope));
  return fileInstaller(agent, {
    install(plan, file, scope) {
      const [text, source] = [plan.read(file.path), sourceIn(scope)];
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
      const isCurrent = isSameText(text, sourceIn(scope));
      const message = ["libra's plugin is out of date", agent.faultOf?.(text ?? '')].filter(Boolean).join(', and ');
      return {
        hooks: senderHooks(provider, scope, subscriptions).map((hook) => ({ ...hook, file })),
        findings: isCurrent ? [] : [{ kind: 'stale', file, message }],
      };
    },
  });
}

function callsLibra(text: string | undefined, provider: string): boolean {
  return text?.includes(hookMark(provider)) ?? false;
}

/** A checkout may have changed the line endings. */
function isSameText(text: string | undefined, source: string): boolean {
  return text?.replaceAll('\r\n', '\n') === source;
}
