import type { Hit } from './passages.ts';

export interface Snippet {
  /** The match and the words around it, on one line. */
  readonly snippet: string;
  /** Where the match starts and ends in `snippet`. */
  readonly highlight: readonly [start: number, end: number];
}

const BEFORE = 60;
const AFTER = 120;
const LONGEST_MATCH = 200;

const flat = (text: string): string => text.replaceAll(/\s{2,}|[^\S ]/g, ' ');

export function snippetOf({ text, start, end: matchEnd }: Hit): Snippet {
  const end = Math.min(matchEnd, start + LONGEST_MATCH);
  const from = Math.max(0, start - BEFORE);
  const to = end + AFTER;
  // A cut falls between words where there is a gap near it, and never inside a character.
  const lead = flat(text.slice(from, start));
  const trail = flat(text.slice(end, to));
  const before = from > 0 ? `…${lead.replace(/^\S{0,15} |^[\udc00-\udfff]/, '')}` : lead.trimStart();
  const after = to < text.length ? `${trail.replace(/ \S{0,15}$|[\ud800-\udbff]$/, '')}…` : trail.trimEnd();
  const match = flat(text.slice(start, end));
  return { snippet: before + match + after, highlight: [before.length, before.length + match.length] };
}
