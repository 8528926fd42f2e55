import { sessionOfRef, refOf, stemOf } from '../../../store/layout.ts';
import type { SessionRef } from '../../../store/trace-store.ts';

/*
 * Refs as `git ls-remote` prints them, one a line. Nearly all of tens of thousands are alike on both sides,
 * so they are compared as text, and only the rest is parsed.
 */

const NAME_AT = 41;

export const nameIn = (line: string): string => line.slice(NAME_AT);

export const lineFor = (ref: SessionRef): string => `${ref.commit}\t${refOf(ref)}`;

export const linesIn = (text: string): string[] => text.split('\n').filter(Boolean);

/** By `stemOf`. A name that libra would not have made is left out. */
export function sessionsIn(lines: readonly string[]): Map<string, SessionRef> {
  const refs = new Map<string, SessionRef>();
  for (const line of lines) {
    const session = sessionOfRef(nameIn(line));
    if (session) refs.set(stemOf(session), { ...session, commit: line.slice(0, NAME_AT - 1) });
  }
  return refs;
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
    } else if (a !== undefined && (b === undefined || nameIn(a) <= nameIn(b))) {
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
