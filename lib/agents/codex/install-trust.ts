import { createHash } from 'node:crypto';
import type { HookEntry } from '../../hookfile/entries.ts';
import { IS_WINDOWS } from '../../support/system.ts';
import { aboutEvents } from '../install-hooks.ts';
import type { Finding } from '../installer.ts';
import type { Tables } from './install-config.ts';

/** The tables under `hooks.state` in config.toml. */
type States = Tables;

/** The longest that Codex waits for a hook while it exits. */
export const EXIT_SECONDS = 3;
const EXIT_EVENTS = ['SessionEnd', 'Interrupt'];

const snakeCase = (event: string): string => event.replaceAll(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
const isOwn = ({ verb, inGroup }: HookEntry): boolean => inGroup && verb !== undefined;
const isForeign = ({ verb, inGroup }: HookEntry): boolean => inGroup && verb === undefined;

/** Codex knows a hook by its file and position. */
export function trustKey(hooksPath: string, { event, path }: HookEntry): string {
  return [hooksPath, snakeCase(event), path[2], path[4]].join(':');
}

/** The hash of the hook as Codex sees it: this system's command, defaults filled in, keys sorted. libra's own hooks have no matcher. */
export function trustHash({ event, handler }: HookEntry): string {
  const command = (IS_WINDOWS && handler.commandWindows) || handler.command;
  const isAtExit = EXIT_EVENTS.includes(event);
  const seconds = Math.max(1, Number(handler.timeout ?? (isAtExit ? 1 : 600)));
  const timeout = isAtExit ? Math.min(seconds, EXIT_SECONDS) : seconds;
  const { async = false, statusMessage, type } = handler;
  const identity = { event_name: snakeCase(event), hooks: [{ async, command, statusMessage, timeout, type }] };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

/** The states after an edit of hooks.json: libra's hooks are trusted, and every other keeps the state that it had. */
export function statesAfter(states: States, hooksPath: string, before: HookEntry[], after: HookEntry[]): States {
  const keyOf = (entry: HookEntry): string => trustKey(hooksPath, entry);
  const ownKeys = new Set(before.filter(isOwn).map(keyOf));
  const ownHashes = new Set<unknown>([...before, ...after].filter(isOwn).map(trustHash));
  const isOwnState = (key: string): boolean =>
    ownKeys.has(key) || (key.startsWith(`${hooksPath}:`) && ownHashes.has(states[key]?.trusted_hash));
  const next = new Map(Object.entries(states).filter(([key]) => !isOwnState(key)));

  const newKeys = after.filter(isForeign).map(keyOf);
  for (const [index, from] of before.filter(isForeign).map(keyOf).entries()) {
    const [to = from, state] = [newKeys[index], next.get(from)];
    if (to === from) continue;
    next.delete(from);
    if (state) next.set(to, state);
  }
  for (const entry of after.filter(isOwn)) next.set(keyOf(entry), { trusted_hash: trustHash(entry) });
  return Object.fromEntries(next);
}

export function trustFindings(states: States, hooksPath: string, entries: HookEntry[], configPath: string): Finding[] {
  const stateOf = (entry: HookEntry): States[string] | undefined => states[trustKey(hooksPath, entry)];
  const untrusted = entries.filter((entry) => isOwn(entry) && stateOf(entry)?.trusted_hash !== trustHash(entry));
  const switchedOff = entries.filter((entry) => isOwn(entry) && stateOf(entry)?.enabled === false);
  return [
    ...aboutEvents('untrusted', configPath, untrusted, 'is not trusted, so Codex skips it'),
    ...aboutEvents('disabled', configPath, switchedOff, 'has `enabled = false`'),
  ];
}
