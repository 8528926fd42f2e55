import { messageOf, usageError } from '../../model/errors.ts';
import { gramsOf } from './grams.ts';
import { requiredLiterals } from './literals.ts';

export interface Pattern {
  /** Finds the first match in a text. */
  readonly exact: RegExp;
  /** Passes every text that may match, read as one character a byte, which spares decoding the others. */
  readonly sieve: RegExp;
  /** The sieve then passes nothing but matches. */
  readonly isAsciiLiteral: boolean;
  /** A text that matches has every gram of one of these lists. */
  readonly grams: readonly number[][];
}

/** Far above any phrase, and below what the engine compiles. */
const MAX_LENGTH = 2000;

const escaped = (text: string): string => text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&');

export function patternOf(text: string, isRegex: boolean): Pattern {
  if (text === '') throw usageError('there is nothing to search for', 'Give a word, or a phrase in quotes.');
  if (text.length > MAX_LENGTH) {
    throw usageError(`the text is longer than ${MAX_LENGTH} characters`, 'Search for a part of it.');
  }
  const exact = isRegex ? compile(text) : new RegExp(escaped(text), 'i');
  const alternatives = isRegex ? requiredLiterals(text) : [caselessRuns(text)];
  const isAsciiLiteral = !isRegex && /^[ -~]+$/.test(text);
  return { exact, isAsciiLiteral, sieve: sieveFor(alternatives), grams: alternatives.map(gramsOf) };
}

function compile(source: string): RegExp {
  try {
    // Unicode mode refuses escapes such as `\-` that people bring from grep, so it is on only where it is needed.
    return new RegExp(source, /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source) ? 'imu' : 'im');
  } catch (error) {
    throw usageError(
      `"${source}" is not a regular expression: ${messageOf(error).split(': ').at(-1)?.toLowerCase()}`,
      'Use JavaScript syntax, or leave out --regex to search for the text as it is.',
    );
  }
}

/** A letter outside ASCII has other bytes in its other cases, so only the text between such letters is certain. */
function caselessRuns(text: string): string[] {
  const varies = (letter: string): boolean => letter > '\x7f' && letter.toLowerCase() !== letter.toUpperCase();
  return Array.from(text, (letter) => (varies(letter) ? '\0' : letter))
    .join('')
    .split('\0');
}

function sieveFor(alternatives: readonly (readonly string[])[]): RegExp {
  const longest = alternatives.map((literals) => literals.reduce((a, b) => (b.length > a.length ? b : a), ''));
  return new RegExp(longest.map((literal) => escaped(Buffer.from(literal).toString('latin1'))).join('|'), 'i');
}
