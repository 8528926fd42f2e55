import { endOf, GUTTER, lazy, lineBefore, matchAt } from '../matching.ts';
import { isPasswordShaped, isSecretValue } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const REACH = 120;
const WORD = /(?<=^|[\s"'`(])[^\s"'`\\]{8,64}(?=[\s"'`\\]|$)/g;
const nextLine = lazy(
  () =>
    new RegExp(
      String.raw`[^\n]{0,${REACH}}[:?]["']?\r?(?:\n${GUTTER}\r?)?\n${GUTTER}(?:[ \t]{0,12}|send ")([^\s"'\\:=]{8,64})(?=\r?$|\\r)`,
      'my',
    ),
);

/**
 * Finds a password that is merely near the word "password": on the same line, or alone on the next. Only a
 * value that looks like nothing else counts. Gives the place up to which there is no need to look again.
 */
export function findPasswordNear(text: string, nameStart: number, nameEnd: number, found: Span[]): number {
  const from = nameStart - lineBefore(text, nameStart, 40).length;
  const line = text.slice(from, nameEnd + REACH).split('\n', 1)[0] ?? '';
  const isPointedAt = (end: number): boolean =>
    /^["'`]? (?:as|for|is) (?:the|my|your|its) (?:\w+ )?pass/.test(text.slice(end, end + 40));
  const take = (start: number, word: string): void => {
    const value = word.replace(/[.,;:)]{1,3}$/, '');
    if (isPasswordShaped(value) || (isPointedAt(start + value.length) && isSecretValue(value, 'password', 'loose')))
      found.push({ start, end: start + value.length, rule: 'password' });
  };
  for (const { 0: word, index } of line.matchAll(WORD)) {
    const isCut = (index === 0 && nameStart - from === 40) || from + index + word.length === nameEnd + REACH;
    if (!isCut) take(from + index, word);
  }
  const below = /[:?]["']?\r?$/.test(line) ? matchAt(nextLine(), text, nameEnd) : null;
  if (below?.[1] && isSecretValue(below[1], 'password', 'loose')) {
    found.push({ start: endOf(below) - below[1].length, end: endOf(below), rule: 'password' });
  }
  return from + line.length - REACH / 2;
}
