import { isPasswordShaped } from '../rules/values.ts';
import type { Span } from '../spans.ts';

/** A message as short as this may be nothing but the answer to a question, or what is typed into a field. */
const SHORT_MESSAGE = 300;
const SIGNS = ['!', '@', '#', '$', '%', '&', '*'];

/** Finds, in a short message where no other rule found anything, a word that can hardly be anything but a password. */
export function findLonePassword(text: string, found: Span[]): void {
  if (found.length > 0 || text.length > SHORT_MESSAGE || !SIGNS.some((sign) => text.includes(sign))) return;
  if (!/[A-Za-z\d][!@#$%&*]/.test(text) || /%[\dA-F]{2}/.test(text)) return;
  for (const { 0: value, index } of text.matchAll(/(?<![^\s"'`=])[\w!@#$%&*^+-]{9,40}(?=[.,]?(?![!#-&(-_a-~]))/g)) {
    const isChosen =
      /[A-Z]/.test(value) &&
      /\d/.test(value) &&
      SIGNS.some((sign) => value.includes(sign)) &&
      !/[@#][v\d]\d*$/.test(value);
    if (isChosen && isPasswordShaped(value)) found.push({ start: index, end: index + value.length, rule: 'password' });
  }
}
