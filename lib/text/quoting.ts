/** Any text as one word of sh. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** One word of a command that a person will read, in quotes only if it needs them. */
export function quoteWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : singleQuoted(word);
}

/** The source of a regular expression that matches this text. */
export function escapeRegExp(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}
