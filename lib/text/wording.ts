/** `1 turn`, `2 turns` */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** `950`, `12.3k`, `1.7B` */
export function compact(count: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, count * 1.0005)) / 3));
  if (power === 0) return String(count);
  const scaled = count / 1000 ** power;
  return `${scaled.toFixed(scaled < 99.95 ? 1 : 0)}${'kMB'.charAt(power - 1)}`;
}

/** `37%`. It is rounded down, so that only the whole is `100%`, and only nothing is `0%`. */
export function percentage(part: number, whole: number): string {
  return `${part === 0 ? 0 : Math.floor((100 * part) / whole) || '<1'}%`;
}

/** `a, b and 3 more` */
export function someOf(names: readonly string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** The name in `Name <email>`. */
export function authorName(author: string): string {
  return author.replace(/<[^<>]*>$/, '').trim() || author;
}
