import { identifiersIn, spaced, UNSPACED } from '../../text/words.ts';
import type { SearchQuery } from './result.ts';

/** Words that must stand together, in this order. */
export interface Term {
  readonly words: readonly string[];
  readonly weight: number;
  /** A turn without it is no match. */
  readonly isRequired?: boolean;
  /** If no turn holds it, its last word is taken for the start of a word. */
  readonly isUnfinished?: boolean;
}

/** What two neighbours of a question add when they are neighbours in a turn too. */
const PAIR_WEIGHT = 0.3;

/** The words of a longer text, such as a pasted log, are left out from here on. */
const MOST_WORDS = 48;

const QUOTED = /["“”]([^"“”]+)["“”]/g;

/** Anything but spaces and punctuation. SQLite splits further where it knows better. */
const WORD = /[a-z\d\u00c0-\u1fff\u2c00-\u2dff\u3040-\ufdff]+/g;

const COMMON = new Set(
  `a about after all also an and any are as at be because been before but by can could did do does don for from had has
  have how i if in into is it its me my no not of on or our s should so t than that the their them then there these they
  this to up us was we were what when where which while who why will with would you your`.split(/\s+/),
);

/** What to look for, given some words or a question. A lone identifier or path counts as a quoted phrase. */
export function termsOf({ text, isTyping }: Pick<SearchQuery, 'text' | 'isTyping'>): Term[] {
  const phrases = Array.from(text.matchAll(QUOTED), ([, phrase = '']) => wordsOf(phrase));
  const all = wordsOf(text.replaceAll(QUOTED, ' '));
  const isName = /^[!-~]+$/.test(text.trim()) && phrases.length === 0;
  const telling = all.filter((word) => !COMMON.has(word)).slice(0, MOST_WORDS);
  const required = isName || (telling.length === 0 && phrases.length === 0) ? [all] : phrases;
  const words = isName ? [] : telling;
  const standsAlone = (word: string): boolean =>
    !isUnspaced(word) || new RegExp(`(?<!${UNSPACED.source})${word}(?!${UNSPACED.source})`).test(text);
  const terms = [
    ...required.map((phrase) => ({ words: phrase, weight: 1, isRequired: true })),
    ...words.filter(standsAlone).map((word) => ({ words: [word], weight: 1 })),
    ...words.slice(1).map((word, index) => pairOf(words[index] ?? '', word)),
    ...(isName ? [] : identifiersIn(text)).map((name) => ({ words: [name.toLowerCase()], weight: 1 })),
  ].filter((term) => term.words.length > 0);
  const unique = new Map(terms.toReversed().map((term) => [term.words.join(' '), term]));
  const unfinished = isTyping ? all.at(-1) : undefined;
  return Array.from(unique.values(), (term) => ({ ...term, isUnfinished: term.words.at(-1) === unfinished }));
}

export function isPair({ weight }: Term): boolean {
  return weight === PAIR_WEIGHT;
}

/** In an unspaced script, a pair of characters is the nearest thing to a word. */
function pairOf(first: string, second: string): Term {
  return { words: [first, second], weight: isUnspaced(first) && isUnspaced(second) ? 1 : PAIR_WEIGHT };
}

function wordsOf(text: string): string[] {
  return spaced(text).toLowerCase().match(WORD) ?? [];
}

function isUnspaced(word: string): boolean {
  return word.search(UNSPACED) === 0;
}
