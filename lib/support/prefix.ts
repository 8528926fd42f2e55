import { LibraError } from '../model/errors.ts';

interface Naming<Item> {
  readonly noun: string;
  /** What an item may be called; the last name tells it from all others. */
  names(item: Item): readonly string[];
  /** How to find a right id. */
  readonly hint: string | readonly string[];
}

/** The one item with this name, or with a name that starts so. */
export function resolvePrefix<Item>(items: readonly Item[], prefix: string, naming: Naming<Item>): Item {
  const { noun, hint } = naming;
  const isBegunBy = (name: string, index: number): boolean =>
    name.startsWith(prefix) && (index === 0 || prefix.includes('/'));
  const matches = prefix === '' ? [] : items.filter((item) => naming.names(item).some(isBegunBy));
  const exact = matches.filter((item) => naming.names(item).includes(prefix));
  const [match, ...others] = exact.length > 0 ? exact : matches;
  if (match === undefined) throw new LibraError('not-found', `no ${noun} matches "${prefix}"`, { hint });
  if (others.length === 0) return match;
  const examples = [match, ...others].slice(0, 5).map((item) => naming.names(item).at(-1));
  throw new LibraError('ambiguous-id', `"${prefix}" matches ${others.length + 1} ${noun}s`, {
    hint: `Give more of the id: ${examples.join(', ')}.`,
  });
}

/** How many characters tell each of `shown` from all of `ids`; at least 8. */
export function uniqueLength(shown: readonly string[], ids: readonly string[]): number {
  const starts = new Set(shown.map((id) => id.slice(0, 8)));
  const rivals = ids.filter((id) => starts.has(id.slice(0, 8))).sort();
  let length = 8;
  for (const [index, id] of rivals.entries()) {
    const next = rivals[index + 1] ?? id;
    while (id !== next && id.slice(0, length) === next.slice(0, length)) length++;
  }
  return length;
}
