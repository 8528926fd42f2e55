import stringWidth from 'string-width';

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);

export function widthOf(text: string): number {
  return isAscii(text) ? text.length : stringWidth(text);
}

/** Cuts one line of uncoloured text to `width` columns, ending it in an ellipsis. */
export function truncate(text: string, width: number): string {
  if (width === Infinity || widthOf(text) <= width) return text;
  if (isAscii(text)) return `${text.slice(0, Math.max(0, width - 1))}…`;
  let kept = '';
  let room = width - 1;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    room -= widthOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}
