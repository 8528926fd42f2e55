export interface Snippet {
  /** The match and the words around it, on one line. */
  readonly snippet: string;
  /** Where the match starts and ends in `snippet`. */
  readonly highlight: readonly [start: number, end: number];
}

/** A stretch of a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const BEFORE = 60;
const AFTER = 180;
const LONGEST_MATCH = 200;

const flat = (text: string): string => text.replaceAll(/\s{2,}|[^\S ]/g, ' ');

export function snippetOf(text: string, { start, end }: Span): Snippet {
  const [head, whole, tail] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  const rest = whole.slice(LONGEST_MATCH) + tail;
  // A cut falls between words where there is a gap near it, and never inside a character.
  const lead = flat(head.slice(-BEFORE));
  const trail = flat(rest.slice(0, AFTER));
  const before = head.length > BEFORE ? `…${lead.replace(/^\S{0,15} |^[\udc00-\udfff]/, '')}` : lead.trimStart();
  const after = rest.length > AFTER ? `${trail.replace(/ \S{0,15}$|[\ud800-\udbff]$/, '')}…` : trail.trimEnd();
  const match = flat(whole.slice(0, LONGEST_MATCH));
  return { snippet: before + match + after, highlight: [before.length, before.length + match.length] };
}
