/** A compact set of strings that may, very rarely, claim to have one that it lacks. */
export class HashSet {
  readonly #hashes: Float64Array;

  constructor(saved = '') {
    const bytes = new Uint8Array(Buffer.from(saved, 'base64'));
    this.#hashes = new Float64Array(bytes.buffer, 0, bytes.length >> 3);
  }

  mayHave(text: string): boolean {
    if (this.#hashes.length === 0) return false;
    const wanted = hashOf(text);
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
    hashes.set(more.map(hashOf), this.#hashes.length);
    return Buffer.from(hashes.sort().buffer).toString('base64');
  }
}

/** 52 bits. With 32, a long session would meet a false positive, and so read its whole history, at nearly every seal. */
function hashOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
