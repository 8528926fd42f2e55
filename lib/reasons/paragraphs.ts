import { shortened } from '../text/printable.ts';

/** A quotation is cut to about this many characters. */
export const QUOTE_LENGTH = 600;

/** No more of a text is looked at. */
const READ_LENGTH = 30_000;

const FENCE = /^\s*(?:```|~~~)/;
const NO_PROSE = /^\s*(?:[-*_─=]{3,}\s*$|`?[★─])/;
const TABLE_RULE = /^\s*\|[-:| ]+$/;
const GAP = '…';

/** The paragraphs of Markdown. A `…` stands for each block of code and each rule. */
export function paragraphsOf(markdown: string): string[] {
  let isCode = false;
  const lines = markdown
    .slice(0, READ_LENGTH)
    .split(/\r?\n/)
    .filter((line) => !TABLE_RULE.test(line))
    .map((line) => {
      const isFence = FENCE.test(line);
      if (isFence) isCode = !isCode;
      return isFence || isCode || NO_PROSE.test(line) ? `\n${GAP}\n` : line.trimEnd();
    });
  const paragraphs = lines
    .join('\n')
    .trim()
    .split(/\n{2,}/);
  return paragraphs.filter((paragraph, index) => paragraph !== GAP || paragraphs[index - 1] !== GAP);
}

/** The start of some paragraphs, cut after a sentence or a word. */
export function quote(paragraphs: readonly string[], length = QUOTE_LENGTH): string {
  const isText = (paragraph: string): boolean => paragraph !== GAP;
  const text = paragraphs.slice(paragraphs.findIndex(isText), paragraphs.findLastIndex(isText) + 1).join('\n\n');
  return shortened(text.trim(), length);
}
