import { withoutRanges, type Decoded, type Range } from '../decoding.ts';
import { endOf, lineEnd, matchAt } from '../matching.ts';

/** Output as it reads without what git, grep and cat add for the eye. */
export interface Undecorated extends Decoded {
  /** A diff in it may be one of words, whose lines have no sign. */
  readonly mayDiffWords: boolean;
}

// oxlint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]{0,30}[mK]/g;
const LINE_NUMBER = /^ {0,6}\d{1,7}[\t:\u2192-]/gm;
/** As `cat -A` shows it. */
const LINE_END = /(?:\^M)?\$$/gm;
const WORD_MARK = /\{\+|\+\}|\[-|-\]/g;
/** A diff beside the lines of `git log --graph`. */
const INDENTED_DIFF = /[| ]{2,200}(?=diff --git )/y;

/** Undefined if `text` has none of that. */
export function undecorated(text: string): Undecorated | undefined {
  let plain: Undecorated | undefined;
  for (const find of [coloursIn, lineNumbersIn, lineEndsIn, graphIn, wordMarksIn]) {
    const before = plain;
    const ranges = find(before?.text ?? text);
    if (ranges.length === 0) continue;
    const step = withoutRanges(before?.text ?? text, ranges);
    plain = {
      text: step.text,
      locate: (span) => (before ? before.locate(step.locate(span)) : step.locate(span)),
      mayDiffWords: before?.mayDiffWords || find === coloursIn || find === wordMarksIn,
    };
  }
  return plain;
}

function coloursIn(text: string): Range[] {
  return text.includes('\x1b') ? rangesOf(COLOUR, text) : [];
}

function lineNumbersIn(text: string): Range[] {
  return /^ {0,6}\d{1,7}[\t:\u2192]/.test(text) ? rangesOf(LINE_NUMBER, text) : [];
}

function lineEndsIn(text: string): Range[] {
  return text[lineEnd(text, 0) - 1] === '$' ? rangesOf(LINE_END, text) : [];
}

function wordMarksIn(text: string): Range[] {
  const hasPair = (open: string, close: string): boolean => text.includes(open) && text.includes(close);
  return text.includes('\n@@ ') && (hasPair('{+', '+}') || hasPair('[-', '-]')) ? rangesOf(WORD_MARK, text) : [];
}

function graphIn(text: string): Range[] {
  const ranges: Range[] = [];
  if (!text.includes(' diff --git ')) return ranges;
  // In a diff of words, git leaves the graph off some lines.
  for (let at = 0, indent = ''; at < text.length; at = lineEnd(text, at) + 1) {
    indent = matchAt(INDENTED_DIFF, text, at)?.[0] ?? indent;
    if (indent && text.startsWith(indent, at)) ranges.push([at, at + indent.length]);
  }
  return ranges;
}

function rangesOf(pattern: RegExp, text: string): Range[] {
  return Array.from(text.matchAll(pattern), (match) => [match.index, endOf(match)]);
}
