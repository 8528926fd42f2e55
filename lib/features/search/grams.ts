// Runs of three bytes find short words; runs of five tell a rare phrase from the common words that it is made of.
// `last4` is the four bytes that end a run, each with the bit set that gives both cases of an ASCII letter one value.
const withByte = (last4: number, byte = 0): number => (last4 << 8) | byte | 0x20;
const hashOf3 = (last4: number): number => Math.imul(last4 & 0xffffff, 0x9e3779b1) >>> 2;
const hashOf5 = (before: number, last4: number): number =>
  Math.imul(last4 ^ Math.imul(before >>> 24, 0x85ebca6b), 0xc2b2ae35) >>> 2;

const SCALE = 8 / 2 ** 30;
/** Spreads 30 bits over a filter. */
const bitOf = (hash: number, filterBytes: number): number => (hash * filterBytes * SCALE) | 0;

/** A filter has a bit for each byte of its text, which leaves about a third of them set. */
export const filterSize = (textBytes: number): number => Math.ceil(textBytes / 8);

/** A Bloom filter of the runs of bytes in a text. */
export function filterOf(text: Uint8Array): Uint8Array {
  const filter = new Uint8Array(filterSize(text.length));
  const size = filter.length;
  for (let index = 0, before = 0; index < text.length; index++) {
    const last4 = withByte(before, text[index]);
    const short = bitOf(hashOf3(last4), size);
    const long = bitOf(hashOf5(before, last4), size);
    filter[short >> 3] = (filter[short >> 3] ?? 0) | (1 << (short & 7));
    filter[long >> 3] = (filter[long >> 3] ?? 0) | (1 << (long & 7));
    before = last4;
  }
  return filter;
}

/** What the filter of any text that holds all of `literals`, in any ASCII case, has in it. */
export function gramsOf(literals: readonly string[]): number[] {
  const grams: number[] = [];
  for (const literal of literals) {
    let before = 0;
    for (const [index, byte] of Buffer.from(literal).entries()) {
      const last4 = withByte(before, byte);
      if (index >= 2) grams.push(hashOf3(last4));
      if (index >= 4) grams.push(hashOf5(before, last4));
      before = last4;
    }
  }
  return grams;
}

/** False if the text whose filter is `size` bytes at `start` lacks a gram of each of these lists. */
export function mayHold(filters: Uint8Array, start: number, size: number, lists: readonly number[][]): boolean {
  // A search is over before this could be compiled, so it keeps to what the interpreter does quickly.
  for (let list = 0, grams; (grams = lists[list]); list++) {
    let held = 0;
    for (let hash; (hash = grams[held]) !== undefined; held++) {
      const bit = bitOf(hash, size);
      if (((filters[start + (bit >> 3)] ?? 0) & (1 << (bit & 7))) === 0) break;
    }
    if (held === grams.length) return true;
  }
  return false;
}
