import { hookCommands, hookInvocation, type Shell } from '../hookfile/command.ts';
import { entryFor, isCurrent, OWN_NAME, ownEntries, type HookEntry, type HookFile } from '../hookfile/entries.ts';
import type { JsonDocument } from '../hookfile/json-document.ts';
import { isGrouped, type Hook } from '../hookfile/render.ts';
import { BOM } from '../hookfile/text-edit.ts';
import type { HookVerb } from '../model/event.ts';
import type { Scope } from '../settings/recorded.ts';
import type { Finding, InstalledHook } from './installer.ts';

export const TIME_LIMIT_SECONDS = 30;

/** One of an agent's events that libra listens to. */
export interface Subscription {
  readonly event: string;
  readonly verb: HookVerb;
  /** The agent does not wait for the hook. */
  readonly async?: boolean;
  readonly seconds?: number;
  /** Stands in for the shell's `answer`. */
  readonly answer?: string;
}

export function hooksFor(
  provider: string,
  shell: Shell,
  subscriptions: readonly Subscription[],
  scope: Scope = 'project',
): Hook[] {
  return subscriptions.map(({ event, verb, async, seconds = TIME_LIMIT_SECONDS, answer = shell.answer }) => ({
    name: OWN_NAME,
    event,
    ...hookCommands(hookInvocation(provider, verb, { ...shell, answer }, scope)),
    seconds,
    async,
  }));
}

export function installedHooks(document: JsonDocument, file: HookFile, shell: Shell): InstalledHook[] {
  return ownEntries(document, file).map(({ event, verb = '', command, handler }) => ({
    file: file.path,
    event,
    verb,
    command,
    windowsCommand: [handler[shell.windowsField ?? 'command']].find((value) => typeof value === 'string'),
    shell,
    async: handler.async === true,
  }));
}

/** How libra's entries in a file differ from `hooks`. Installing `hooks` mends all of it. */
export function compareHooks(document: JsonDocument, file: HookFile, hooks: readonly Hook[]): Finding[] {
  const entries = ownEntries(document, file);
  const faultOf = (entry: HookEntry): Finding['kind'] | undefined => {
    if (!entry.inGroup && isGrouped(file.format, entry.event)) return 'flat-form';
    const hook = hooks.find(({ event }) => event === entry.event);
    const chosen = hook && entryFor(hook, entries, file.format);
    if (!chosen) return 'stale';
    if (chosen !== entry) return 'duplicate';
    return isCurrent(entry, hook) ? undefined : 'stale';
  };
  const having = (kind: Finding['kind']): HookEntry[] => entries.filter((entry) => faultOf(entry) === kind);
  const missing = hooks.filter((hook) => !entries.some(({ event }) => event === hook.event));
  const isUnread = file.format.rejectsBom && document.text.startsWith(BOM);
  return [
    ...aboutEvents('disabled', file.path, isUnread ? entries : [], 'never runs, because the file starts with a BOM'),
    ...aboutEvents('missing', file.path, missing, 'is missing'),
    ...aboutEvents('flat-form', file.path, having('flat-form'), 'is in the flat form, which never runs'),
    ...aboutEvents('stale', file.path, having('stale'), 'is out of date'),
    ...aboutEvents('duplicate', file.path, having('duplicate'), 'is there more than once'),
  ];
}

/** One finding for all the events that share a fault, or none. */
export function aboutEvents(
  kind: Finding['kind'],
  file: string,
  hooks: readonly { readonly event: string }[],
  fault: string,
): Finding[] {
  const events = [...new Set(hooks.map(({ event }) => event))];
  return events.length > 0 ? [{ kind, file, message: `libra's hook for ${events.join(', ')} ${fault}` }] : [];
}

/** For the agents that have this setting in common. */
export function switchedOff(file: string): Finding {
  const message = '"disableAllHooks" is true, so no hook runs';
  return { kind: 'disabled', file, message, remedy: 'Remove that setting.' };
}
