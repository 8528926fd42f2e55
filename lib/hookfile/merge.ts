import { entryFor, isCurrent, openHookFile, ownEntries, type HookEntry, type HookFile } from './entries.ts';
import { UnparseableFile } from './errors.ts';
import type { JsonDocument } from './json-document.ts';
import type { Plan } from './plan.ts';
import { dropReceipt } from './receipts.ts';
import { renderHandler, renderItem, sectionOf, type Hook } from './render.ts';
import { addEntries, noteBlank, removeEntries, removeSpareContainers, type Blanks } from './reversible.ts';

/** Makes `hooks` libra's only entries in the file. Entries that are right already stay where they are. */
export function installHooks(plan: Plan, file: HookFile, hooks: readonly Hook[]): void {
  const document = openHookFile(plan, file);
  const entries = ownEntries(document, file);
  addEntries(plan, file, { document, isFirst: entries.length === 0 }, (blanks) => {
    const kept = new Set<HookEntry>();
    for (const hook of hooks) {
      const entry = entryFor(hook, entries, file.format);
      if (entry) kept.add(entry);
      if (!entry) add(document, file, hook, blanks);
      else if (!isCurrent(entry, hook)) document.replace(entry.path, renderHandler(file.format, hook));
    }
    for (const entry of entries.toReversed()) if (!kept.has(entry)) remove(document, file, entry, blanks);
  });
}

/** Takes libra's entries out of the file, with whatever was made to hold them. */
export function uninstallHooks(plan: Plan, file: HookFile): void {
  const document = openHookFile(plan, file);
  const entries = ownEntries(document, file);
  if (entries.length === 0) return dropReceipt(plan, file);
  removeEntries(plan, file, document, (blanks) => {
    for (const entry of entries.toReversed()) remove(document, file, entry, blanks);
  });
}

function add(document: JsonDocument, { format }: HookFile, hook: Hook, blanks: Blanks): void {
  const section = sectionOf(format, hook.name);
  const item = renderItem(format, hook);
  if (document.get([section]) === undefined) return document.append([], { [hook.event]: [item] }, section);
  noteBlank(document, [section], blanks);

  const list = document.get([section, hook.event]);
  if (list === undefined) return document.append([section], [item], hook.event);
  if (!Array.isArray(list)) throw new UnparseableFile(document.file, `"${section}.${hook.event}" is not an array`);
  noteBlank(document, [section, hook.event], blanks);
  document.append([section, hook.event], item);
}

function remove(document: JsonDocument, file: HookFile, { path, inGroup }: HookEntry, blanks: Blanks): void {
  const list = path.slice(0, 2);
  document.remove(path);
  if (inGroup) {
    const handlers = path.slice(0, -1);
    if (document.interior(handlers) === undefined) return;
    const isFollowed = document.get([...list, Number(path[2]) + 1]) !== undefined;
    if (file.keepsPositions && isFollowed) return document.setInterior(handlers, '');
    document.remove(path.slice(0, 3));
  }
  removeSpareContainers(document, list, blanks);
}
