import { USER_WIDE_FLAG } from '../settings/recorded.ts';
import { isObject } from '../support/json.ts';
import { verbOf } from './command.ts';
import { UnparseableFile } from './errors.ts';
import { JsonDocument } from './json-document.ts';
import type { JsonPath } from './json-tree.ts';
import type { Plan } from './plan.ts';
import type { ManagedFile } from './receipts.ts';
import { isGrouped, sectionOf, type Hook } from './render.ts';
import type { JsonFile } from './reversible.ts';
import type { HookFormat } from './target.ts';
import { lineEnding } from './text-edit.ts';

/** The name of libra's hooks in a named map, and of its MCP server. */
export const OWN_NAME = 'libra';

/** A file of hooks that libra shares with the user. */
export interface HookFile extends ManagedFile {
  readonly format: HookFormat;
  readonly provider: string;
  /** The agent knows a hook by its position, so a group that others follow is emptied, not removed. */
  readonly keepsPositions?: boolean;
}

/** One handler in a hook file. */
export interface HookEntry {
  readonly event: string;
  /** Section, event and index; in a group, then `hooks` and another index. */
  readonly path: JsonPath;
  readonly inGroup: boolean;
  readonly handler: Readonly<Record<string, unknown>>;
  readonly matcher: unknown;
  readonly command: string;
  /** Set if the handler is libra's. */
  readonly verb: string | undefined;
}

/** A missing or blank file reads as an empty object. */
export function openDocument(plan: Plan, path: string, allowsComments?: boolean): JsonDocument {
  const text = plan.read(path) ?? '';
  return new JsonDocument(path, text.trim() === '' ? `${text}{}${lineEnding(text)}` : text, allowsComments);
}

export function openHookFile(plan: Plan, { path, format }: JsonFile): JsonDocument {
  return openDocument(plan, path, format.allowsComments);
}

/** Every handler, libra's or not, in the file's order. */
export function entriesOf(document: JsonDocument, { format, provider, isUserWide }: HookFile): HookEntry[] {
  const section = sectionOf(format, OWN_NAME);
  const events = document.get([section]);
  if (events === undefined) return [];
  if (!isObject(events)) throw new UnparseableFile(document.file, `"${section}" is not an object`);

  const entry = (event: string, place: JsonPath, handler: unknown, group?: Record<string, unknown>): HookEntry[] => {
    if (!isObject(handler)) return [];
    const command = [handler.command, handler.bash].find((value) => typeof value === 'string') ?? '';
    const path = [section, event, ...place];
    const { matcher } = group ?? handler;
    const verb = isUserWide || !command.includes(USER_WIDE_FLAG) ? verbOf(command, provider) : undefined;
    return [{ event, path, inGroup: group !== undefined, handler, matcher, command, verb }];
  };
  return Object.entries(events).flatMap(([event, items]) =>
    (Array.isArray(items) ? items : []).flatMap((item: unknown, index) =>
      isObject(item) && Array.isArray(item.hooks)
        ? item.hooks.flatMap((handler: unknown, inner) => entry(event, [index, 'hooks', inner], handler, item))
        : entry(event, [index], item),
    ),
  );
}

export function ownEntries(document: JsonDocument, file: HookFile): HookEntry[] {
  return entriesOf(document, file).filter(({ verb }) => verb !== undefined);
}

/** Whether the agent would run the entry at every occurrence of its event. */
function isWellPlaced({ inGroup, event, matcher }: HookEntry, format: HookFormat): boolean {
  return inGroup === isGrouped(format, event) && (matcher === undefined || matcher === format.matchAll);
}

/** A time limit that the user has tuned is theirs to keep. */
export function isCurrent({ command, handler }: HookEntry, hook: Hook): boolean {
  const isSame = command === hook.command && (!hook.windows || handler[hook.windows.field] === hook.windows.command);
  return isSame && handler.type === 'command' && Boolean(handler.async) === Boolean(hook.async);
}

/** The entry that stands for `hook`, if any can; all others of its event are surplus. */
export function entryFor(hook: Hook, entries: readonly HookEntry[], format: HookFormat): HookEntry | undefined {
  const placed = entries.filter((entry) => entry.event === hook.event && isWellPlaced(entry, format));
  return placed.find((entry) => isCurrent(entry, hook)) ?? placed[0];
}
