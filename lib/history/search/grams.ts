/** Runs of three bytes find short words; runs of five tell a rare phrase from the common words that it is made of. */
function eachGram(bytes: Uint8Array, take: (hash: number) => void): void {
  let last4 = 0;
  for (let index = 0; index < bytes.length; index++) {
    const fifth = last4 >>> 24;
    // Setting this bit gives both cases of an ASCII letter one value.
    last4 = (last4 << 8) | (bytes[index] ?? 0) | 0x20;
    if (index >= 2) take(Math.imul(last4 & 0xffffff, 0x9e3779b1) >>> 2);
    if (index >= 4) take(Math.imul(last4 ^ Math.imul(fifth, 0x85ebca6b), 0xc2b2ae35) >>> 2);
  }
}

const bitOf = (hash: number, filterBytes: number): number => Math.floor((hash * filterBytes) / 2 ** 27);

/** A filter has a bit for each byte of its text, which leaves about a third of them set. */
export const filterSize = (textBytes: number): number => Math.ceil(textBytes / 8);

/** A Bloom filter of the runs of bytes in a text. */
export function filterOf(text: Uint8Array): Uint8Array {
  const filter = new Uint8Array(filterSize(text.length));
  eachGram(text, (hash) => {
    const bit = bitOf(hash, filter.length);
    filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7));
  });
  return filter;
}

/** What the filter of any text that holds all of `literals`, in any ASCII case, has in it. */
export function gramsOf(literals: readonly string[]): number[] {
  const grams: number[] = [];
  for (const literal of literals) eachGram(Buffer.from(literal), (hash) => grams.push(hash));
  return grams;
}

/** False if the text whose filter is `size` bytes at `start` cannot hold these grams. */
export function mayHold(filters: Uint8Array, start: number, size: number, grams: readonly number[]): boolean {
  for (const hash of grams) {
    const bit = bitOf(hash, size);
    if (((filters[start + (bit >> 3)] ?? 0) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}
