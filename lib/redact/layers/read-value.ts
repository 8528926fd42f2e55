import { endOf, matchAt } from '../matching.ts';

export interface Value {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly quoted: boolean;
}

const OPENING = /(?:[bru@LN]|\[ ?)?("""|'''|["'`“‘])/y;
const CLOSING: Readonly<Record<string, string>> = { '“': '”', '‘': '’' };
const SCHEME = /(?:bearer|basic|token|api-?key|key|bot|ssws|splunk|oauth|negotiate|ntlm|[a-z]{2,12}-(?:key|token)) +/iy;

// It ends at a space, a closing quote or tag, an escape, or the next pair of a query or a connection string.
const UNQUOTED =
  /(?:[^\s"'`\\<;&,\p{Cc}]|(?<![([=,+])["'`](?=\w)|\\(?![nrtu"'\\\s])|<(?![/a-z]{1,12}>)|[;&,](?![A-Za-z][\w .-]{0,30}=)){1,200}/uy;
const REST_OF_TOKEN = /[\w+/=.~%-]*/y;
const ENDS: Readonly<Record<string, RegExp>> = { '?': /[&#]/, '&': /[&#]/, ';': /;/, '>': /<\/|\]\]>/ };

/** Reads the value at `index`. `context` is the character that shows a query, a connection string or an element. */
export function readValue(text: string, index: number, context = ''): Value | undefined {
  const opening = matchAt(OPENING, text, index);
  const from = opening ? endOf(opening) : index;
  const start = from + (matchAt(SCHEME, text, from)?.[0].length ?? 0);
  if (opening?.[1]) {
    // In `"token=" + token + "&"` the quote closes a string.
    if (/^(?:\s|[,;)\]}+.](?:\s|$)|[+.,]\$?[A-Za-z_]+(?:[+.,]["']|\)))/.test(text.slice(from, from + 30))) return undefined;
    const end = closingQuote(text, start, CLOSING[opening[1]] ?? opening[1].charAt(0));
    if (end >= 0) return { text: text.slice(start, end), start, end, quoted: true };
  }
  return readUnquoted(text, start, context);
}

function closingQuote(text: string, start: number, quote: string): number {
  const limit = Math.min(text.length, start + (quote > '~' ? 200 : 8192));
  for (let i = start; i < limit && text[i] !== '\n'; i++) {
    if (text[i] === quote) return i;
    if (text[i] === '\\') i++;
  }
  return -1;
}

function readUnquoted(text: string, start: number, context: string): Value | undefined {
  let value = matchAt(UNQUOTED, text, start)?.[0];
  if (!value) return undefined;
  const cut = ENDS[context]?.exec(value)?.index;
  if (cut !== undefined) value = value.slice(0, cut);
  else if (value.length >= 200) return longValue(text, start, value);
  value = withoutTrailingPunctuation(value);
  return { text: value, start, end: start + value.length, quoted: false };
}

/** A long value is judged by its beginning, and its end is looked for only once it counts as a secret. */
function longValue(text: string, start: number, beginning: string): Value {
  return {
    text: beginning,
    start,
    quoted: false,
    get end() {
      const from = start + beginning.length;
      return from + (matchAt(REST_OF_TOKEN, text, from)?.[0].length ?? 0);
    },
  };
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
