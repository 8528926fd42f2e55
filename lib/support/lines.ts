/** The lines that hold `part`, of a text whose every line ends in a newline. No other line is made into a string. */
export function* linesWith(text: string, part = ''): Generator<string> {
  for (let at = text.indexOf(part); at >= 0 && at < text.length;) {
    const end = text.indexOf('\n', at);
    if (end < 0) return;
    yield text.slice(text.lastIndexOf('\n', at - 1) + 1, end);
    at = text.indexOf(part, end + 1);
  }
}

export function countOf(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

/** The lines that only one of two texts has. It is quickest when they differ in one place. */
export function changedLines(before: string, after: string): { removed: string[]; added: string[] } {
  const start = before.lastIndexOf('\n', sharedLength(before, after, (text, n) => text.slice(0, n)) - 1) + 1;
  const rests = [before.slice(start), after.slice(start)] as const;
  const sharedEnd = sharedLength(...rests, (text, n) => text.slice(text.length - n));
  const [old = [], fresh = []] = rests.map((rest) => {
    const end = rest.indexOf('\n', rest.length - sharedEnd);
    return rest
      .slice(0, end < 0 ? undefined : end)
      .split('\n')
      .filter(Boolean);
  });
  const [oldSet, freshSet] = [new Set(old), new Set(fresh)];
  return { removed: old.filter((line) => !freshSet.has(line)), added: fresh.filter((line) => !oldSet.has(line)) };
}

function sharedLength(a: string, b: string, part: (text: string, length: number) => string): number {
  let [low, high] = [0, Math.min(a.length, b.length)];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (part(a, middle) === part(b, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
