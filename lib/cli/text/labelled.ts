import type { Screen, Style } from './screen.ts';
import { wrap } from './wrap.ts';

/** A label, and beside it text that wraps under itself. */
export function labelled(label: string, text: string, { width, paint }: Screen, style: Style = 'dim'): string[] {
  const lead = (index: number): string => (index === 0 ? paint(style, label) : ' '.repeat(label.length));
  return wrap(text, width - label.length - 2).map((line, index) => `${lead(index)}  ${line}`);
}

/** One row under a turn's heading. */
export function quoteLines(label: string, text: string, screen: Screen): string[] {
  return labelled(`    ${label.padEnd('Outcome'.length)}`, text, screen);
}
