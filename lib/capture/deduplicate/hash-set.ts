import { quickHash } from '../../support/quick-hash.ts';

/** A compact set of strings that may, very rarely, claim to have one that it lacks. */
export class HashSet {
  readonly #hashes: Float64Array;

  constructor(saved = '') {
    const bytes = new Uint8Array(Buffer.from(saved, 'base64'));
    this.#hashes = new Float64Array(bytes.buffer, 0, bytes.length >> 3);
  }

  mayHave(text: string): boolean {
    if (this.#hashes.length === 0) return false;
    const wanted = quickHash(text);
    let low = 0;
    for (let high = this.#hashes.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if ((this.#hashes[middle] ?? 0) < wanted) low = middle + 1;
      else high = middle;
    }
    return this.#hashes[low] === wanted;
  }

  /** The saved form of this set with more strings in it. */
  save(more: readonly string[]): string {
    const hashes = new Float64Array(this.#hashes.length + more.length);
    hashes.set(this.#hashes);
    hashes.set(more.map(quickHash), this.#hashes.length);
    return Buffer.from(hashes.sort().buffer).toString('base64');
  }
}
