import { countKeys, keyOf } from '../../evidence/keys.ts';
import type { FilePatch } from '../../text/diff.ts';
import type { FileChange, ChangedLine } from './match/state.ts';

/** Stands for the lines between two hunks, and matches nothing. */
const GAP: ChangedLine = { number: 0, key: '\n', added: false };

/** After this many searches of a file, counting all its lines is quicker. */
const MOST_SEARCHES = 200;

/** `before` is the file's content before the patch. */
export function changeOf({ path, oldPath, hunks }: FilePatch, before: Buffer | undefined): FileChange {
  const lines: ChangedLine[] = [];
  const removed: string[] = [];
  const texts = new Map<string, string>();
  for (const hunk of hunks) {
    let number = hunk.start;
    if (lines.length > 0) lines.push(GAP);
    for (const line of hunk.lines) {
      const [sign, text] = [line[0], line.slice(1)];
      const key = keyOf(text);
      if (sign === '+' || sign === ' ') lines.push({ number: number++, key, added: sign === '+' });
      else if (sign === '-' && key !== '') removed.push(key);
      if (sign !== ' ') texts.set(key, text);
    }
  }
  const lost = countKeys(removed);
  const count = before && lineCounter(before);
  const keeps = (key: string): boolean => (count?.(texts.get(key)?.trim() ?? '') ?? 0) > (lost.get(key) ?? 0);
  return { path, oldPath, lines, removed, keeps };
}

/** How many of a file's lines are some text, but for indentation. A change asks about few, so the file is searched. */
function lineCounter(content: Buffer): (text: string) => number {
  let searches = 0;
  let counts: Map<string, number> | undefined;
  return (text) => {
    let count = 0;
    for (let from = 0; text !== '' && ++searches <= MOST_SEARCHES;) {
      const at = content.indexOf(text, from);
      if (at < 0) return count;
      from = content.indexOf(0x0a, at) + 1 || content.length;
      if (content.toString('utf8', content.lastIndexOf(0x0a, at) + 1, from).trim() === text) count++;
    }
    counts ??= countKeys(
      content
        .toString()
        .split('\n')
        .map((line) => line.trim()),
    );
    return counts.get(text) ?? 0;
  };
}
