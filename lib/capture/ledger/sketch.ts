/** A compact set of strings that may, very rarely, claim to have one that it lacks. */
export class Sketch {
  readonly #hashes: Uint32Array;

  constructor(saved = '') {
    const bytes = new Uint8Array(Buffer.from(saved, 'base64'));
    this.#hashes = new Uint32Array(bytes.buffer, 0, bytes.length >> 2);
  }

  mayHave(text: string): boolean {
    if (this.#hashes.length === 0) return false;
    const wanted = fnv1a(text);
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
    const hashes = new Uint32Array(this.#hashes.length + more.length);
    hashes.set(this.#hashes);
    hashes.set(more.map(fnv1a), this.#hashes.length);
    return Buffer.from(hashes.sort().buffer).toString('base64');
  }
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
