import { withAnyHomeShort } from '../text/home.ts';

/** A line's key is its text less what formatters change: white space, commas, semicolons and the kind of quote. A session holds `~` for a home folder, so a key does too. */
export function keyOf(line: string): string {
  return withAnyHomeShort(line)
    .replaceAll(/[\s,;]+/g, '')
    .replaceAll("'", '"');
}

/** The keys of the lines that are not blank. */
export function keysOf(text: string): string[] {
  return text.split('\n').map(keyOf).filter(Boolean);
}

/** Brackets, rules and block ends, which say nothing about who wrote them. */
export function isFiller(key: string): boolean {
  return key.length < 200 && /^[!-/:-@[-`{-~]*(?:(?:end|else|fi|done)[!-/:-@[-`{-~]*)?$/.test(key);
}

/** The weight of lines is their length without filler. The greater it is, the less likely they are to match by chance. */
export function weightOf(keys: Iterable<string>): number {
  let weight = 0;
  for (const key of keys) if (!isFiller(key)) weight += key.length;
  return weight;
}

export function countKeys(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

const MOVED_WEIGHT = 40;

/** Which of `keys` stand in a stretch that is also in one of `sources`, and is too long to be there by chance. */
export function movedFrom(sources: readonly (readonly string[])[]): (keys: readonly string[]) => boolean[] {
  const lines = new Set(sources.flat());
  const pairs = new Set(sources.flatMap((keys) => keys.map((key, index) => `${keys[index - 1]}\n${key}`)));
  return (keys) => {
    const moved = keys.map(() => false);
    for (let start = 0, end = 1; start < keys.length; start = end++) {
      if (!lines.has(keys[start] ?? '')) continue;
      while (end < keys.length && pairs.has(`${keys[end - 1]}\n${keys[end]}`)) end++;
      if (weightOf(keys.slice(start, end)) >= MOVED_WEIGHT) moved.fill(true, start, end);
    }
    return moved;
  };
}

/** Windows and macOS take a path in any case, and macOS in any Unicode form, so an agent may use either. */
export function foldPath(path: string): string {
  return path.toLowerCase().normalize();
}

/** Whether two paths may be one file: an imported session's paths can start from another folder. */
export function mayBeSamePath(first: string, second: string): boolean {
  const [a, b] = [`/${foldPath(first)}`, `/${foldPath(second)}`];
  return a.endsWith(b) || b.endsWith(a);
}

/** A shorter line is too common to lead to the session that wrote it. */
export function isDistinctive(key: string): boolean {
  return key.length >= 16;
}

/** FNV-1a. A collision only makes blame read one more session's writes. */
export function hashOfKey(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash;
}
