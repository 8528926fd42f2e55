import { endOf, GUTTER, lazy, lineEnd, matchAt } from './matching.ts';
import type { Span } from './spans.ts';

/** A text with one layer of escapes taken off, and the way back to places in the original. */
export interface Decoded {
  readonly text: string;
  locate(span: Span): Span;
}

export type Range = readonly [start: number, end: number];

/** A part of a decoded text, and its place in the original. */
type Piece = readonly [text: string, place: number];

const ENCODED = /\\["nu/]|%(?:3[AD]|2[02]|5D)|&(?:quot|amp|#3[49]);/g;
const ESCAPE =
  // oxlint-disable-next-line no-control-regex
  /(?:\x1b|\\u001[bB]|\\x1b|\\033)\[[\d;?]{0,30}[A-Za-z]|\\(?:u[\da-fA-F]{4}|["'\\/nrt])|%[2-7][\dA-F]|&(?:quot|amp|#3[49]);/g;
const MEANINGS: Readonly<Record<string, string>> = {
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&quot;': '"',
  '&#34;': '"',
  '&#39;': "'",
  '&amp;': '&',
};

/**
 * The parts of `text` that hide behind JSON escapes, percent signs, entities or terminal colours, as they read
 * without them. Colour may cut through anything, so coloured text is decoded whole; otherwise single lines are.
 */
export function decodeEscapes(text: string, hasEncodings: boolean): Decoded | undefined {
  const ranges = text.includes('\x1b')
    ? [[0, text.length] as const]
    : linesWith(text, hasEncodings ? nextEncoded : nextEscaped);
  if (ranges.length === 0) return undefined;
  const pieces: Piece[] = [];
  let escapes = 0;
  const add = (piece: string, place: number): number => pieces.push([piece, place]);
  for (const [from, to] of ranges) {
    const part = text.slice(from, to);
    let done = 0;
    for (let escape = matchAt(ESCAPE, part, 0); escape; escape = matchAt(ESCAPE, part, done), escapes++) {
      if (escape.index > done) add(part.slice(done, escape.index), from + done);
      add(meaningOf(escape[0]), from + escape.index);
      done = endOf(escape);
    }
    add(part.slice(done), from + done);
    // Keeps lines that were apart in the original from being scanned as neighbours.
    add('\0\n', from + part.length);
  }
  return escapes === 0 ? undefined : joined(pieces, text);
}

const argumentLists = lazy(() => {
  const lineBreak = String.raw`\r?\n${GUTTER}[ \t]{0,40}`;
  const quoted = String.raw`"([^"\n]{0,300})"|'([^'\n]{0,300})'`;
  return {
    first: new RegExp(String.raw`[[({,] ?(?:${lineBreak})?(?=["'])|:(?=${lineBreak}- )`, 'g'),
    item: new RegExp(
      String.raw`,? ?(?:${lineBreak})?(?:${quoted}|(?<=, ?)[\w.]{1,40}(?=,))|${lineBreak}- (?:${quoted}|(\S{1,300})(?=\s*?(?:\n|$)))`,
      'dy',
    ),
  };
});

/** The lists of arguments in `text`, as in JSON, YAML or a call that starts a program, written as command lines. */
export function decodeArguments(text: string): Decoded | undefined {
  const { first, item } = argumentLists();
  const pieces: Piece[] = [];
  for (let list = matchAt(first, text, 0), at = 0; list; list = matchAt(first, text, at)) {
    const words: Piece[] = [];
    at = endOf(list);
    for (let word = matchAt(item, text, at); word; word = matchAt(item, text, at)) {
      const [start, end] = word.indices?.slice(1).find(Boolean) ?? [at, at];
      const value = text.slice(start, end);
      const quote = /[\s;|&]/.test(value) ? '"' : '';
      words.push([quote, start], [value || '$_', start], [`${quote} `, end]);
      at = endOf(word);
    }
    if (words.length > 3 && words.some(([word]) => word.startsWith('-'))) {
      for (const word of words) pieces.push(word);
      pieces.push(['\n\0\n', at]);
    }
  }
  return pieces.length === 0 ? undefined : joined(pieces, text);
}

/** `ranges` are in order, and do not overlap. */
export function withoutRanges(text: string, ranges: readonly Range[]): Decoded {
  const pieces: Piece[] = [];
  let done = 0;
  for (const [start, end] of [...ranges, [text.length, text.length] as const]) {
    if (start > done) pieces.push([text.slice(done, start), done]);
    done = end;
  }
  return joined(pieces, text);
}

function joined(pieces: readonly Piece[], text: string): Decoded {
  // From each index in `starts` on, a place in the original lies the matching `shifts` further.
  const starts: number[] = [];
  const shifts: number[] = [];
  let length = 0;
  for (const [piece, place] of pieces) {
    starts.push(length);
    shifts.push(place - length);
    length += piece.length;
  }
  const locate = ({ start, end, rule }: Span): Span => {
    const last = lastAtMost(starts, end - 1);
    const endShift = shifts[starts[last + 1] === end ? last + 1 : last] ?? 0;
    return {
      start: start + (shifts[lastAtMost(starts, start)] ?? 0),
      end: Math.min(text.length, end + endShift),
      rule,
    };
  };
  return { text: pieces.map(([piece]) => piece).join(''), locate };
}

function nextEncoded(text: string, from: number): number {
  return matchAt(ENCODED, text, from)?.index ?? -1;
}

/** The usual case of `nextEncoded`, which a search for one character makes several times as fast. */
function nextEscaped(text: string, from: number): number {
  let at = text.indexOf('\\', from);
  while (at >= 0 && !'"nu/'.includes(text[at + 1] ?? ' ')) at = text.indexOf('\\', at + 1);
  return at;
}

function linesWith(text: string, next: (text: string, from: number) => number): Range[] {
  const lines: [number, number][] = [];
  for (let at = next(text, 0), end = 0; at >= 0; at = next(text, end)) {
    const start = text.lastIndexOf('\n', at) + 1;
    end = lineEnd(text, at) + 1;
    const previous = lines.at(-1);
    if (previous?.[1] === start) previous[1] = end;
    else lines.push([start, end]);
  }
  return lines;
}

/** `span` without the end of an escape, which looks like the start of a secret to a rule that reads it undecoded. */
export function outsideEscapes(text: string, span: Span): Span {
  const before = text.slice(Math.max(0, span.start - 12), span.start);
  const rest = before.endsWith('\\')
    ? /[nrt]|u00[01]./y
    : /(?:[^ -~\s]|\\u001b)\[[\d;]*$/.test(before)
      ? /[\d;]{0,12}[mK]/y
      : undefined;
  const start = span.start + ((rest && matchAt(rest, text, span.start)?.[0].length) ?? 0);
  return { ...span, start: Math.min(start, span.end) };
}

function meaningOf(escape: string): string {
  if (escape.includes('[')) return '';
  if (escape.startsWith('%')) return String.fromCharCode(parseInt(escape.slice(1), 16));
  if (escape.startsWith('\\u')) return String.fromCharCode(parseInt(escape.slice(2), 16));
  return MEANINGS[escape] ?? escape.charAt(1);
}

function lastAtMost(sorted: readonly number[], limit: number): number {
  let low = 0;
  for (let high = sorted.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
