import { messageOf, usageError } from '../../model/errors.ts';
import { escapeRegExp } from '../../text/quoting.ts';
import { requiredLiterals } from './literals.ts';

export interface Pattern {
  /** Finds the first match in a text. */
  readonly exact: RegExp;
  /** The stored JSON of any text that matches holds one of these, in some ASCII case. An empty one tells nothing. */
  readonly needles: readonly string[];
}

export function patternOf(text: string, isRegex: boolean): Pattern {
  const exact = isRegex ? compile(text) : new RegExp(escapeRegExp(text), 'i');
  return { exact, needles: (isRegex ? requiredLiterals(text) : [[text]]).map(needleOf) };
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

/**
 * The longest part of these literals whose stored bytes are certain. A letter outside ASCII has other bytes in its other
 * cases, and a newline may stand between two values of a tool's input.
 */
function needleOf(literals: readonly string[]): string {
  const varies = (letter: string): boolean => letter > '\x7f' && letter.toLowerCase() !== letter.toUpperCase();
  const runs = literals.flatMap((literal) =>
    Array.from(literal, (letter) => (varies(letter) ? '\n' : letter))
      .join('')
      .split('\n'),
  );
  return JSON.stringify(runs.reduce((a, b) => (b.length > a.length ? b : a), '')).slice(1, -1);
}
