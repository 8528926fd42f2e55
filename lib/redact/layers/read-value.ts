import { endOf, matchAt } from '../matching.ts';

export interface Value {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly quoted: boolean;
}

const OPENING = /(?:[bru@LN]|\[ ?)?("""|'''|["'`“‘])/y;
/** ODBC quotes with braces. With a digit inside, they are no template. */
const BRACE = /(\{)(?=[^}]{0,100}\d)/y;
const CLOSING: Readonly<Record<string, string>> = { '{': '}', '“': '”', '‘': '’' };
const SCHEME = /(?:bearer|basic|token|api-?key|key|bot|ssws|splunk|oauth|negotiate|ntlm|[a-z]{2,12}-(?:key|token)) +/iy;

/** It ends at a space, a closing quote or tag, or an escape. */
const UNQUOTED =
  /(?:[!#-&(-;=-[\]-_a-~]|[\xa1-\u1fff\u2030-\u2fff]|…|•|(?<![([=,+])["'`](?=\w)|\\(?![nrtu"'\\\s])|<(?![/a-z]{1,12}>)){1,200}/y;
const REST_OF_TOKEN = /[\w+/=.~%-]*/y;

/** Where the next pair starts, in a query, a connection string, an element, a line of variables and anywhere else. */
const ENDS = {
  query: /[&#]/,
  connection: /;/,
  element: /<\/|\]\]>/,
  variable: /(?<=.{4})(?:;[A-Z][A-Za-z_]{2,}|[&,][A-Z_]{3,}|&[a-z]{3,}_[a-z_]{2,})=|&&$/,
  other: /[;&,][A-Za-z][A-Za-z_.-]{1,30}=(?!=)|;[A-Z][a-z]+$|^[;&,]/,
} as const;

export type Context = keyof typeof ENDS;

/** Reads the value at `index`, with quotes or without. */
export function readValue(text: string, index: number, context: Context): Value | undefined {
  const opening = matchAt(context === 'connection' && text[index] === '{' ? BRACE : OPENING, text, index);
  const from = opening ? endOf(opening) : index;
  const start = from + (matchAt(SCHEME, text, from)?.[0].length ?? 0);
  if (opening?.[1]) {
    // In `"token=" + token + "&"` the quote closes a string.
    if (/^(?:\s|[,;)\]}+.](?:\s|$)|[+.,]\$?[A-Za-z_]+(?:[+.,]["']|\)))/.test(text.slice(from, from + 30)))
      return undefined;
    const end = closingQuote(text, start, CLOSING[opening[1]] ?? opening[1].charAt(0));
    if (end >= 0) return { text: text.slice(start, end), start, end, quoted: true };
  }
  return readUnquoted(text, start, context);
}

const ARROW = /["'`]? {0,4}(?:-{1,2}>|=>|→|⇒| to ) {0,4}/y;

/** Reads the new side of `old -> new`, where the old side ends at `index`. */
export function readReplacement(text: string, index: number): Value | undefined {
  const arrow = matchAt(ARROW, text, index);
  return arrow ? readValue(text, endOf(arrow), 'variable') : undefined;
}

function closingQuote(text: string, start: number, quote: string): number {
  const limit = Math.min(text.length, start + (quote > '~' ? 200 : 8192));
  for (let i = start; i < limit && text[i] !== '\n'; i++) {
    if (text[i] === quote) return i;
    if (text[i] === '\\') i++;
  }
  return -1;
}

function readUnquoted(text: string, start: number, context: Context): Value | undefined {
  let value = matchAt(UNQUOTED, text, start)?.[0];
  if (!value) return undefined;
  const cut = ENDS[context].exec(value)?.index;
  if (cut !== undefined) value = value.slice(0, cut);
  if (value.length < 200) value = withoutTrailingPunctuation(value);
  return { text: value, start, end: start + value.length, quoted: false };
}

/** Where a secret ends. A long value is judged by its beginning, and the rest is read only once it counts. */
export function endOfSecret(text: string, value: Value): number {
  return value.end + (value.text.length >= 200 ? (matchAt(REST_OF_TOKEN, text, value.end)?.[0].length ?? 0) : 0);
}

const OPENERS: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{', '>': '<' };

function withoutTrailingPunctuation(value: string): string {
  // Two asterisks end bold text.
  let end = /[^*]\*\*[:.,]?$/.test(value) ? value.lastIndexOf('**') : value.length;
  for (; end > 0; end--) {
    const last = value.charAt(end - 1);
    const opener = OPENERS[last];
    if (opener ? value.includes(opener) : !',;.'.includes(last) || value.endsWith('...', end)) break;
  }
  return value.slice(0, end);
}
