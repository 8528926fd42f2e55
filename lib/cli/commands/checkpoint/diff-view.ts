import type { ListedCheckpoint } from '../../../features/checkpoints/list.ts';
import { plural } from '../../../text/wording.ts';
import { printable } from '../../../text/printable.ts';
import type { Screen, Style } from '../../text/screen.ts';

const STYLES: readonly (readonly [RegExp, Style])[] = [
  [/^(?:diff --git |(?:---|\+\+\+) (?:"?[ab]\/|\/dev\/null))/, 'bold'],
  [/^@@/, 'cyan'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
];

/** A line keeps the carriage return at its end, so that a piped patch still applies. */
export function renderPatch({ patch }: { patch: string }, { paint }: Screen): string {
  const lines = patch.replace(/\n$/, '').split('\n');
  return lines
    .map((line) => {
      const ending = line.endsWith('\r') ? '\r' : '';
      const text = printable(line.slice(0, line.length - ending.length));
      const style = STYLES.find(([pattern]) => pattern.test(text))?.[1];
      return (style ? paint(style, text) : text) + ending;
    })
    .join('\n');
}

export function remarksOn({ inexact, more_files }: ListedCheckpoint, patch: string): string[] {
  return [
    patch === '' && 'The turn changed no files.',
    inexact.length > 0 &&
      `warning: this may show changes from outside the turn, or miss some, in: ${inexact.join(', ')}`,
    more_files > 0 && `The trace leaves out ${plural(more_files, 'more file')}.`,
  ].filter((remark) => remark !== false);
}
