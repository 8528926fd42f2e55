import type { Part } from '../../index/full-text.ts';
import type { Passage } from '../../model/passage.ts';
import { UNSPACED } from '../../text/words.ts';
import type { Hit } from './result.ts';
import type { Span } from './snippet.ts';
import { isPair, type Term } from './terms.ts';

/** About as much as a snippet shows after its match. */
const WINDOW = 170;

/** SQLite's stemmer chose the turn. To point at a word in it, the word's start is enough. */
const ENDING = /(?<=[a-z]{3})(?:(?:(?<=([a-z]))\1)?(?:ing|ed|er)s?|ations?|ions?|ies|ied|ly|es|[esy])$/;

/** Finds in a turn the stretch of text that holds the most of a query. */
export class PassageFinder {
  readonly #patterns: readonly { readonly pattern: RegExp; readonly weight: number }[];

  constructor(terms: readonly Term[]) {
    this.#patterns = terms
      .filter((term) => !isPair(term))
      .map(({ words, isRequired }) => {
        const stems = words.map(
          (word) => withoutAccents(word).replace(ENDING, '') + (word.search(UNSPACED) ? '([a-z]{0,8})' : '()'),
        );
        // A longer word is the rarer one, as a rule.
        const weight = Math.min(10, words.join('').length) * (isRequired ? 10 : 1);
        return { pattern: new RegExp(stems.join(String.raw`[\W_]{0,4}`), 'gi'), weight };
      });
  }

  /** What was said comes before what was done. If no word can be pointed at, it is the start of the turn. */
  best(passagesIn: (part: Part) => Passage[]): Hit | undefined {
    let start: Hit | undefined;
    for (const part of ['said', 'done'] as const) {
      const passages = passagesIn(part).map((passage) => Object.assign(passage, { text: passage.text.normalize() }));
      const [best] = passages.flatMap((passage) => this.#windowsIn(passage)).sort((a, b) => b.score - a.score);
      if (best) return best;
      start ??= passages[0] && { passage: passages[0], start: 0, end: 0 };
    }
    return start;
  }

  #windowsIn(passage: Passage): (Hit & { score: number })[] {
    const text = withoutAccents(passage.text);
    const found = this.#patterns
      .flatMap((term) =>
        Array.from(text.matchAll(term.pattern), (match) => ({ term, start: match.index, end: endOfWord(match) })),
      )
      .filter((span) => startsWord(text, span))
      .sort((a, b) => a.start - b.start);
    return found.map(({ start, end }, index) => {
      const near = found.slice(index, index + WINDOW / 4).filter((next) => next.start < start + WINDOW);
      const score = [...new Set(near.map(({ term }) => term))].reduce((sum, { weight }) => sum + weight, 0);
      // Words of the query that stand side by side are one match.
      const last = near.reduce((upTo, next) => (text.slice(upTo, next.start) === ' ' ? next.end : upTo), end);
      return { passage, start, end: last, score };
    });
  }
}

/** The letters after the last stem may run into the next word of a name, as "File" in `writeHookFile`. */
function endOfWord(match: RegExpExecArray): number {
  const [whole, ending = ''] = [match[0], match.at(-1)];
  const stemEnd = whole.length - ending.length;
  const next = whole.slice(stemEnd - 1).search(/(?<=[a-z])[A-Z]/);
  return match.index + (next < 0 ? whole.length : stemEnd - 1 + next);
}

function startsWord(text: string, { start }: Span): boolean {
  return !/^[A-Za-z][a-z]/.test(text.slice(Math.max(0, start - 1), start + 1));
}

/** Each letter keeps its place. */
function withoutAccents(text: string): string {
  return text.replaceAll(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize('NFD').charAt(0));
}
