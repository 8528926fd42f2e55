import { entryFor, isCurrent, openHookFile, ownEntries, type HookEntry, type HookFile } from './entries.ts';
import { UnparseableFile } from './errors.ts';
import type { JsonDocument } from './json-document.ts';
import type { JsonPath } from './json-tree.ts';
import type { Plan } from './plan.ts';
import {
  dropReceipt,
  newReceipt,
  writeWithEntries,
  readReceipt,
  writeWithoutEntries,
  type Receipt,
} from './receipts.ts';
import { renderHandler, renderItem, sectionOf, type Hook } from './render.ts';
import { BOM, withoutBom } from './text-edit.ts';

type Blanks = Receipt['blanks'];

/** Makes `hooks` libra's only entries in the file. Entries that are right already stay where they are. */
export function installHooks(plan: Plan, file: HookFile, hooks: readonly Hook[]): void {
  const document = openHookFile(plan, file);
  const entries = ownEntries(document, file);
  const receipt = entries.length > 0 ? (readReceipt(plan, file) ?? { blanks: {} }) : newReceipt(plan, file);
  const { blanks } = receipt;
  if (entries.length === 0) startRoot(document, file, blanks, plan.read(file.path));

  const kept = new Set<HookEntry>();
  for (const hook of hooks) {
    const entry = entryFor(hook, entries, file.format);
    if (entry) kept.add(entry);
    if (!entry) add(document, file, hook, blanks);
    else if (!isCurrent(entry, hook)) document.replace(entry.path, renderHandler(file.format, hook));
  }
  for (const entry of entries.toReversed()) if (!kept.has(entry)) remove(document, file, entry, blanks);
  if (file.format.rejectsBom && document.text.startsWith(BOM)) blanks.bom = BOM;
  writeWithEntries(plan, file, blanks.bom ? withoutBom(document.text) : document.text, receipt);
}

/** Takes libra's entries out of the file, with whatever was made to hold them. */
export function uninstallHooks(plan: Plan, file: HookFile): void {
  const document = openHookFile(plan, file);
  const entries = ownEntries(document, file);
  if (entries.length === 0) return dropReceipt(plan, file);
  const blanks = readReceipt(plan, file)?.blanks ?? {};
  for (const entry of entries.toReversed()) remove(document, file, entry, blanks);

  if (holdsOnlyPreamble(document, file) && blanks.preamble === undefined) {
    for (const key of Object.keys(file.format.preamble ?? {})) document.remove([key]);
  }
  const isSpare = /^\s*\{\s*\}\s*$/.test(document.text) && !restoreBlank(document, [], blanks);
  const rest = blanks.bom ? BOM + withoutBom(document.text) : document.text;
  writeWithoutEntries(plan, file, isSpare ? undefined : rest);
}

function startRoot(document: JsonDocument, file: HookFile, blanks: Blanks, text: string | undefined): void {
  if (document.interior([]) === undefined) {
    if (holdsOnlyPreamble(document, file)) blanks.preamble = '';
    return;
  }
  if (text?.trim()) noteBlank(document, [], blanks);
  for (const [key, value] of Object.entries(file.format.preamble ?? {})) document.append([], value, key);
}

function holdsOnlyPreamble(document: JsonDocument, { format }: HookFile): boolean {
  return JSON.stringify(document.get([])) === JSON.stringify(format.preamble);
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
  for (const container of [list, list.slice(0, 1)]) {
    if (document.interior(container) === undefined || restoreBlank(document, container, blanks)) return;
    document.remove(container);
  }
}

function noteBlank(document: JsonDocument, path: JsonPath, blanks: Blanks): void {
  const interior = document.interior(path);
  if (interior?.trim() === '') blanks[`/${path.join('/')}`] = interior;
}

/** Gives false if the container was not there before libra. */
function restoreBlank(document: JsonDocument, path: JsonPath, blanks: Blanks): boolean {
  const interior = blanks[`/${path.join('/')}`];
  if (interior !== undefined) document.setInterior(path, interior);
  return interior !== undefined;
}
