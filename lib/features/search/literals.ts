/** An escape, a class, a count, or one character. */
const TOKEN =
  /\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u[\da-f]{4}|x[\da-f]{2}|c[a-z]|\d+|[^])|\[(?:\\[^]|[^\]\\])*\]|\{[\d,]+\}|[^]/gi;

/**
 * For each alternative of a valid regular expression, texts that every match of it holds. Whatever is not plainly
 * required, such as all that is inside a group, is left out.
 */
export function requiredLiterals(source: string): string[][] {
  const alternatives: string[][] = [];
  let literals: string[] = [];
  let run = '';
  let depth = 0;
  for (const token of [...(source.match(TOKEN) ?? []), '|']) {
    if (depth === 0 && /^(?:[^$()*+.?[\\\]^{|}\x7f-\uffff]|\\[^\w\x7f-\uffff])$/.test(token)) {
      run += token.at(-1);
      continue;
    }
    literals.push(/^[*?{]/.test(token) ? run.slice(0, -1) : run);
    run = '';
    if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    if (token === '|' && depth === 0) {
      alternatives.push(literals.filter(Boolean));
      literals = [];
    }
  }
  return alternatives;
}
