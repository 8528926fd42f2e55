import { isUtf8 } from 'node:buffer';
import { structuredPatch } from 'diff';
import { pathBytes, decodePath } from '../byte-paths.ts';
import { gitModeOf } from '../scan/file-entry.ts';
import type { FileDifference } from '../scan/file-tree.ts';
import type { BlobStore } from '../store/blob-store.ts';

export interface PatchRules {
  /** Applied to each whole file before it is compared, since a hunk may show too little of a secret to find it. */
  readonly redact: (text: string) => string;
  /** Why a file's content is left out, by path. */
  readonly withheld: ReadonlyMap<string, string>;
  readonly maxFileBytes: number;
  readonly maxBytes: number;
  /** How many lines of a file may differ. The time to compare grows with the square of that number. */
  readonly maxEdits: number;
}

/** The first line makes `git apply` refuse the file. Without it, git would create a new one empty. */
const NOT_SHOWN = 'Files differ\nContent not recorded: ';
const CAPPED = `${NOT_SHOWN}the patch is at its limit\n`;

/**
 * A unified diff as git writes it, but with no `index` lines, whose hashes would confirm a guess at a secret.
 * Small files go first when not all fit, so that one generated file does not crowd out the rest.
 */
export async function patchOf(
  blobs: BlobStore,
  changes: readonly FileDifference[],
  rules: PatchRules,
): Promise<string> {
  const weight = ({ from, to }: FileDifference): number => Math.max(from?.size ?? 0, to?.size ?? 0);
  const sections = new Map<FileDifference, string>();
  let room = rules.maxBytes;
  for (const change of changes.toSorted((a, b) => weight(a) - weight(b))) {
    const header = headerOf(change);
    const body = room < header.length + 200 ? CAPPED : await bodyOf(blobs, change, rules);
    const section = [header + body, header + CAPPED].find((text) => Buffer.byteLength(text) <= room);
    if (section === undefined) break;
    sections.set(change, section);
    room -= Buffer.byteLength(section);
  }
  return changes.map((change) => sections.get(change) ?? '').join('');
}

function headerOf({ path, from, to }: FileDifference): string {
  const [was, is] = [from, to].map((entry) => entry && gitModeOf(entry).toString(8));
  const first = `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}\n`;
  if (!was) return `${first}new file mode ${is}\n`;
  if (!is) return `${first}deleted file mode ${was}\n`;
  return was === is ? first : `${first}old mode ${was}\nnew mode ${is}\n`;
}

async function bodyOf(blobs: BlobStore, { path, from, to }: FileDifference, rules: PatchRules): Promise<string> {
  if (from?.oid && from.oid === to?.oid) return '';
  const isLarge = [from, to].some((entry) => entry && entry.size > rules.maxFileBytes);
  const reason = rules.withheld.get(path) ?? (isLarge && 'a large file');
  if (reason) return `${NOT_SHOWN}${reason}\n`;
  const [older, newer] = await Promise.all(
    [from, to].map(async (entry) => (entry ? blobs.read(entry.oid) : Buffer.alloc(0))),
  );
  if (!older || !newer) return `${NOT_SHOWN}a version of it was not saved\n`;
  const [a, b] = [from ? quoted(`a/${path}`) : '/dev/null', to ? quoted(`b/${path}`) : '/dev/null'];
  if ([older, newer].some((content) => content.includes(0) || !isUtf8(content)))
    return `Binary files ${a} and ${b} differ\n`;

  const hunks = hunksOf(rules.redact(older.toString()), rules.redact(newer.toString()), rules.maxEdits);
  if (hunks === undefined) return `${NOT_SHOWN}too many changed lines\n`;
  if (hunks === '') return from && to ? `${NOT_SHOWN}only redacted values changed\n` : '';
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t` : name);
  return `--- ${ended(a)}\n+++ ${ended(b)}\n${hunks}`;
}

function hunksOf(older: string, newer: string, maxEdits: number): string | undefined {
  const maxEditLength = older === '' || newer === '' ? Infinity : maxEdits;
  const range = (start: number, lines: number): string =>
    lines === 1 ? `${start}` : `${lines ? start : start - 1},${lines}`;
  return structuredPatch('', '', older, newer, '', '', { context: 3, maxEditLength })
    ?.hunks.map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`,
    )
    .join('');
}

/** As git does with `core.quotePath` off, except that bytes which are not UTF-8 are escaped too. */
function quoted(path: string): string {
  const special = isUtf8(pathBytes(path)) ? /[^ !#-[\]-~\x80-\xff]/g : /[^ !#-[\]-~]/g;
  const escaped = path.replaceAll(special, (byte) =>
    /["\\\n\t\r]/.test(byte)
      ? JSON.stringify(byte).slice(1, -1)
      : `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return decodePath(escaped === path ? path : `"${escaped}"`);
}
