// jsonc-parser does this too, but would add 10 KB to the code that every hook loads.

const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /"[^"\\]*(?:\\.[^"\\]*)*"?|,(?=\s*[\]}])/g;

/** Puts spaces in the place of comments and trailing commas, so that the rest keeps its lines and columns. */
export function asPlainJson(text: string): string {
  const blank = (match: string): string => (match.startsWith('"') ? match : match.replaceAll(/[^\n]/g, ' '));
  return text.replaceAll(STRING_OR_COMMENT, blank).replaceAll(STRING_OR_LAST_COMMA, blank);
}
