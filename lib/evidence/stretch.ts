import { countKeys, isFiller, keyOf, keysOf } from './keys.ts';
import { MARK, type Stretch } from './evidence.ts';

/** The stretch of an edit or a hunk. Lines on both sides are context, even if they were indented or wrapped anew. */
export function replacement(beforeText: string, afterText: string): Stretch {
  const [before, keys] = [keysOf(beforeText), keysOf(afterText)];
  const shorter = Math.min(before.length, keys.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === keys[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === keys.at(-1 - tail)) tail++;
  const [old, fresh] = [before.slice(head, before.length - tail), keys.slice(head, keys.length - tail)];
  const kept = new Set(fresh);
  const removed = old.filter((key) => !kept.has(key));
  const middle = marksOf(fresh, countKeys(old));
  return withoutRewrapping({ keys, marks: MARK.kept.repeat(head) + middle + MARK.kept.repeat(tail), removed });
}

/** The stretch of a whole file, written over the versions or parts of it that the session had seen. */
export function rewrite(seen: readonly (readonly string[])[], text: string): Stretch {
  const keys = keysOf(text);
  const known = new Map<string, number>();
  for (const version of seen) {
    for (const [key, count] of countKeys(version)) known.set(key, Math.max(count, known.get(key) ?? 0));
  }
  const kept = new Set(keys);
  const removed = (seen.at(-1) ?? []).filter((key) => !kept.has(key));
  return withoutRewrapping({ keys, marks: marksOf(keys, known), removed });
}

/** The stretch, with the lines that are known not to be the call's own marked as kept. */
export function keeping(stretch: Stretch, isOthers: (key: string) => boolean): Stretch {
  const marks = stretch.keys.map((key, index) => (isOthers(key) ? MARK.kept : stretch.marks[index]));
  return { ...stretch, marks: marks.join('') };
}

/** The first and last lines of an edit, where they differ. */
export function swapsOf(beforeText: string, afterText: string): [before: string, after: string][] {
  const [before, after] = [beforeText.split('\n'), afterText.split('\n')];
  return (before.length + after.length === 2 ? [0] : [0, -1])
    .map((end): [string, string] => [keyOf(before.at(end) ?? ''), keyOf(after.at(end) ?? '')])
    .filter(([old, fresh]) => old !== fresh && old !== '' && fresh !== '');
}

/** Of a line that is there more often than before, the new copies are the ones next to other new lines. */
function marksOf(keys: readonly string[], before: ReadonlyMap<string, number>): string {
  const after = countKeys(keys);
  const isNew = (key: string | undefined): boolean => key !== undefined && !before.has(key);
  const hasMore = (key: string | undefined): boolean =>
    key !== undefined && (after.get(key) ?? 0) > (before.get(key) ?? 0);
  const onlyCopies = !keys.some(isNew);
  let marks = '';
  for (let start = 0, end = 1; start < keys.length; start = end++) {
    // A closing bracket at the start ends the block above.
    if (hasMore(keys[start]) && !/^[)\]}]+$/.test(keys[start] ?? '')) while (hasMore(keys[end])) end++;
    const isWritten = onlyCopies ? hasMore(keys[start]) : keys.slice(start, end).some(isNew);
    marks += (isWritten ? MARK.written : MARK.kept).repeat(end - start);
  }
  return marks;
}

/** A stretch of new lines that spells the same as a stretch of removed ones was only wrapped differently. */
function withoutRewrapping(stretch: Stretch): Stretch {
  const { keys, removed } = stretch;
  const spell = (lines: readonly string[]): string[] => lines.filter((key) => !isFiller(key)).map(wordsOnly);
  const old = spell(removed);
  const oldLines = new Set(old);
  const stream = old.join('');
  const breaks = new Set([0]);
  let length = 0;
  for (const key of old) breaks.add((length += key.length));
  let cursor = 0;
  const marks = stretch.marks.replaceAll(/\++/g, (run, start: number) => {
    const lines = spell(keys.slice(start, start + run.length));
    const text = lines.join('');
    const isNext = text !== '' && stream.startsWith(text, cursor) && breaks.has(cursor + text.length);
    // With the same line breaks, it was the brackets that changed.
    if (!isNext || lines.every((line) => oldLines.has(line))) return run;
    cursor += text.length;
    return MARK.kept.repeat(run.length);
  });
  return { ...stretch, marks };
}

function wordsOnly(key: string): string {
  return key.replaceAll(/[()[\]{}]/g, '');
}
