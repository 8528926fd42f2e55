import { refOf, stemOf } from '../../../store/layout.ts';
import { refNameOfLine, refOfLine, type SessionRef } from '../../../store/trace-store.ts';

/*
 * A listing has one `<commit> <ref>` line for each ref. Nearly all of tens of thousands are the same on both sides,
 * so they are compared as text, and only the rest is parsed.
 */

export const lineFor = (ref: SessionRef): string => `${ref.commit} ${refOf(ref)}`;

/** `git ls-remote` separates with a tab, which no ref's name can hold. */
export const linesIn = (text: string): string[] => text.replaceAll('\t', ' ').split('\n').filter(Boolean);

/** By `stemOf`. A line that libra would not have made is left out. */
export function sessionsIn(lines: readonly string[]): Map<string, SessionRef> {
  return new Map(lines.flatMap((line) => refOfLine(line) ?? []).map((ref) => [stemOf(ref), ref]));
}

/** The lines that both lists have, and those of each alone. It is quick if they are in order, and right in any case. */
export function compareLines(
  left: readonly string[],
  right: readonly string[],
): [both: string[], left: string[], right: string[]] {
  const both: string[] = [];
  const [onlyLeft, onlyRight] = [new Set<string>(), new Set<string>()];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const a = left[i];
    const b = right[j];
    if (a !== undefined && a === b) {
      both.push(a);
      i++;
      j++;
    } else if (a !== undefined && (b === undefined || refNameOfLine(a) <= refNameOfLine(b))) {
      if (onlyRight.delete(a)) both.push(a);
      else onlyLeft.add(a);
      i++;
    } else if (b !== undefined) {
      if (onlyLeft.delete(b)) both.push(b);
      else onlyRight.add(b);
      j++;
    }
  }
  return [both, [...onlyLeft], [...onlyRight]];
}
