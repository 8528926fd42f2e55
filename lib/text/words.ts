/** Where one word of an identifier ends and the next begins: `parse|HTTP|Header`. */
const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
const HUMPED = /\b[A-Za-z\d]*?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z\d]*/g;

/** Kana, Chinese characters and Hangul, in which no space marks where a word's stem ends. */
export const UNSPACED = /[\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;

/** A text with a space between any two words. Each character of an unspaced script counts as a word. */
export function spaced(text: string): string {
  return text.normalize('NFKC').replaceAll(HUMP, ' ').replaceAll(UNSPACED, ' $& ');
}

/** The identifiers that `spaced` splits, whole, for people who type them in one case. */
export function identifiersIn(text: string): string[] {
  return [...new Set(text.match(HUMPED))];
}
