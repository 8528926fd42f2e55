/** Runs a sticky or global `pattern` from `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** What precedes `index` on its line, up to `reach` characters. */
export function lineBefore(text: string, index: number, reach: number): string {
  const before = text.slice(Math.max(0, index - reach), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}

export function lineEnd(text: string, index: number): number {
  const end = text.indexOf('\n', index);
  return end < 0 ? text.length : end;
}

/** Makes a value on first use. Most hooks need few of the rules, and should not pay for the rest. */
export function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

/** Remembers answers for short strings that come again and again, such as names. */
export function remembered<T>(answer: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as T;
    if (answers.size > 5000) answers.clear();
    const value = answer(key);
    answers.set(key, value);
    return value;
  };
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.replaceAll('\n', ' ').split(' ').filter(Boolean));
}

/**
 * The source of a pattern for what tools put before a line of a file: a file name, a line number, a diff's sign.
 * It is in ASCII, like every raw template here: the build cannot escape those, and one other character slows each load.
 */
export const GUTTER = String.raw`(?:[\w./-]{1,200}?[:-]\d{1,7}[:-]|[ \t]{0,8}\d{1,7}(?:[\t\u2192:-]| ?[|\u2502]| {1,2}))?[-+>]?`;
