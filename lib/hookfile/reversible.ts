/** Edits of a JSON settings file that are undone to the byte, along with the containers that they had to make. */
import type { JsonDocument } from './json-document.ts';
import type { JsonPath } from './json-tree.ts';
import type { Plan } from './plan.ts';
import {
  newReceipt,
  readReceipt,
  writeWithEntries,
  writeWithoutEntries,
  type ManagedFile,
  type Receipt,
} from './receipts.ts';
import type { HookFormat } from './target.ts';
import { BOM, withoutBom } from './text-edit.ts';

export type Blanks = Receipt['blanks'];

export interface JsonFile extends ManagedFile {
  readonly format: Pick<HookFormat, 'preamble' | 'allowsComments' | 'rejectsBom'>;
}

/** Runs `edit`, which puts libra's entries in the document, and writes the result. */
export function addEntries(
  plan: Plan,
  file: JsonFile,
  { document, isFirst }: { document: JsonDocument; isFirst: boolean },
  edit: (blanks: Blanks) => void,
): void {
  const receipt = isFirst ? newReceipt(plan, file) : (readReceipt(plan, file) ?? { blanks: {} });
  const { blanks } = receipt;
  if (isFirst) startRoot(document, file, blanks, plan.read(file.path));
  edit(blanks);
  if (file.format.rejectsBom && document.text.startsWith(BOM)) blanks.bom = BOM;
  writeWithEntries(plan, file, blanks.bom ? withoutBom(document.text) : document.text, receipt);
}

/** Runs `edit`, which takes libra's entries out of the document, and writes what is left or removes the file. */
export function removeEntries(
  plan: Plan,
  file: JsonFile,
  document: JsonDocument,
  edit: (blanks: Blanks) => void,
): void {
  const blanks = readReceipt(plan, file)?.blanks ?? {};
  edit(blanks);
  if (holdsOnlyPreamble(document, file) && blanks.preamble === undefined) {
    for (const key of Object.keys(file.format.preamble ?? {})) document.remove([key]);
  }
  const isSpare = /^\s*\{\s*\}\s*$/.test(document.text) && !restoreBlank(document, [], blanks);
  const rest = blanks.bom ? BOM + withoutBom(document.text) : document.text;
  writeWithoutEntries(plan, file, isSpare ? undefined : rest);
}

/** Call this before adding to a container that was already there. */
export function noteBlank(document: JsonDocument, path: JsonPath, blanks: Blanks): void {
  const interior = document.interior(path);
  if (interior?.trim() === '') blanks[`/${path.join('/')}`] = interior;
}

/** Removes the container at `path`, and then those around it, while they are empty and libra made them. */
export function removeSpareContainers(document: JsonDocument, path: JsonPath, blanks: Blanks): void {
  if (path.length === 0 || document.interior(path) === undefined || restoreBlank(document, path, blanks)) return;
  document.remove(path);
  removeSpareContainers(document, path.slice(0, -1), blanks);
}

function startRoot(document: JsonDocument, file: JsonFile, blanks: Blanks, text: string | undefined): void {
  if (document.interior([]) === undefined) {
    if (holdsOnlyPreamble(document, file)) blanks.preamble = '';
    return;
  }
  if (text?.trim()) noteBlank(document, [], blanks);
  for (const [key, value] of Object.entries(file.format.preamble ?? {})) document.append([], value, key);
}

function holdsOnlyPreamble(document: JsonDocument, { format }: JsonFile): boolean {
  return JSON.stringify(document.get([])) === JSON.stringify(format.preamble);
}

/** Gives false if the container was not there before libra. */
function restoreBlank(document: JsonDocument, path: JsonPath, blanks: Blanks): boolean {
  const interior = blanks[`/${path.join('/')}`];
  if (interior !== undefined) document.setInterior(path, interior);
  return interior !== undefined;
}
