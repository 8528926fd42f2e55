import { stripVTControlCharacters } from 'node:util';
import { eastAsianWidth } from 'get-east-asian-width';

/** Latin, Greek, Cyrillic, punctuation, arrows, box drawing and ticks: a column for each character. */
const isNarrow = (text: string): boolean =>
  /^[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u21ff\u2500-\u25fc\u2713-\u2718\u276f]*$/.test(text);

// Making a segmenter, or the patterns that string-width has for emoji, takes longer than starting Node.
let segmenter: Intl.Segmenter | undefined;
const clustersOf = (text: string): Intl.Segments => (segmenter ??= new Intl.Segmenter()).segment(text);

export function widthOf(text: string): number {
  if (isNarrow(text)) return text.length;
  let width = 0;
  for (const { segment } of clustersOf(stripVTControlCharacters(text))) width += clusterWidth(segment);
  return width;
}

function clusterWidth(cluster: string): number {
  const visible = /[^\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u.exec(cluster)?.[0].codePointAt(0);
  if (visible === undefined) return 0;
  // A flag, or a symbol that is asked to show as an emoji.
  return /\p{RI}\p{RI}|\ufe0f/u.test(cluster) ? 2 : eastAsianWidth(visible);
}

/** Cuts one line of uncoloured text to `width` columns, ending it in an ellipsis. */
export function truncate(text: string, width: number): string {
  if (width === Infinity || widthOf(text) <= width) return text;
  if (isNarrow(text)) return `${text.slice(0, Math.max(0, width - 1))}…`;
  let kept = '';
  let room = width - 1;
  for (const { segment } of clustersOf(text)) {
    room -= widthOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}
