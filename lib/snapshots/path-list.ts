/** How many paths `compare` tries to match at once. Most of two lists is the same. */
const RUN = 64;
/** A path that has a folder and is not one, with the paths that follow it in that folder. */
// oxlint-disable-next-line no-control-regex -- a path ends in NUL
const SIBLINGS = /(?<![^\0])([^\0]*)\/[^\0/]+\0(?:\1\/[^\0/]+\0){0,999}/g;

/**
 * Names as git prints them with `-z`, kept as that one string. Tens of thousands of small strings would cost the
 * garbage collector more than git takes to find them.
 */
export class PathList {
  readonly text: string;
  readonly #starts = [0];

  constructor(text: string) {
    this.text = text;
    for (let end = text.indexOf('\0'); end >= 0; end = text.indexOf('\0', end + 1)) this.#starts.push(end + 1);
  }

  get length(): number {
    return this.#starts.length - 1;
  }

  /** An empty string for an index past the end. */
  at(index: number): string {
    return index < this.length ? this.text.slice(this.#starts[index], (this.#starts[index + 1] ?? 0) - 1) : '';
  }

  filter(test: (index: number) => boolean): string[] {
    const paths = [];
    for (let index = 0; index < this.length; index++) if (test(index)) paths.push(this.at(index));
    return paths;
  }

  all(): string[] {
    return this.filter(() => true);
  }

  /** The folders that hold a file directly. One may come more than once. */
  folders(): string[] {
    return Array.from(this.text.matchAll(SIBLINGS), ([, folder = '']) => folder);
  }

  /** A binary search, so the list must be sorted. Gives -1 if the path is not there. */
  indexOf(path: string): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.at(middle) < path) low = middle + 1;
      else high = middle;
    }
    return this.at(low) === path ? low : -1;
  }

  /** The paths that only `other` has, and those that only this sorted list has. Quickest if `other` is sorted too. */
  compare(other: PathList): { added: Set<string>; removed: Set<string> } {
    const added = new Set<string>();
    const isKept = new Uint8Array(this.length);
    for (let index = 0, next = 0; index < other.length; index++) {
      if (index % RUN === 0 && this.#runAt(next) === other.#runAt(index)) {
        isKept.fill(1, next, (next += RUN));
        index += RUN - 1;
        continue;
      }
      const path = other.at(index);
      const found = this.at(next) === path ? next : this.indexOf(path);
      if (found < 0) added.add(path);
      else {
        isKept[found] = 1;
        next = found + 1;
      }
    }
    const removed = new Set<string>();
    for (let index = isKept.indexOf(0); index >= 0; index = isKept.indexOf(0, index + 1)) removed.add(this.at(index));
    return { added, removed };
  }

  #runAt(index: number): string {
    return this.text.slice(this.#starts[index] ?? this.text.length, this.#starts[index + RUN]);
  }
}
