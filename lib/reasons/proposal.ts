import { paragraphsOf, quote, QUOTE_LENGTH } from './paragraphs.ts';

const OFFER = /[?？]|\b(?:let me know|if you(?:'d| would)? (?:like|want)|i (?:can|could|suggest|recommend|propose))\b/i;

/** Whether a reply ends by asking something or offering to do it. */
export function endsInOffer(reply: string): boolean {
  return paragraphsOf(reply)
    .slice(-2)
    .some((paragraph) => OFFER.test(paragraph));
}

/** The end of a reply, where it says what it would do, with as much of what leads there as fits. */
export function proposalIn(reply: string): string {
  const paragraphs = paragraphsOf(reply);
  let [start, length] = [paragraphs.length, 0];
  for (const paragraph of paragraphs.toReversed()) {
    if (length > QUOTE_LENGTH / 4 && length + paragraph.length > QUOTE_LENGTH) break;
    length += paragraph.length + 2;
    start--;
  }
  return quote(paragraphs.slice(start));
}
