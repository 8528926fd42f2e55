import { printable } from '../../text/printable.ts';
import { widthOf } from './width.ts';

/** Captured text as printable lines, broken between words to fit `width`. */
export function wrap(text: string, width: number): string[] {
  const lines = printable(text).trimEnd().split('\n');
  return width === Infinity
    ? lines
    : lines.flatMap((line) => wrapLine(line.replaceAll('\t', '    '), Math.max(20, width)));
}

/** libra's own sentences, fitted to `width`. A command in backticks stays on one line, so that it can be copied. */
export function prose(text: string, width: number): string {
  return printable(text)
    .split('\n')
    .flatMap((line) => wrapLine(line, Math.max(20, width), /(?:`[^`]*`|[^ ])+ *| +/g))
    .join('\n');
}

function wrapLine(line: string, width: number, words = /[^ ]+ *| +/g): string[] {
  if (widthOf(line) <= width) return [line];
  const lines: string[] = [];
  let current = '';
  let used = 0;
  for (const word of line.match(words) ?? []) {
    if (used > 0 && used + widthOf(word.trimEnd()) > width) {
      lines.push(current.trimEnd());
      current = '';
      used = 0;
    }
    current += word;
    used += widthOf(word);
  }
  return [...lines, current];
}
