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
      const path = other.at(index);
      const found = this.at(next) === path ? next : this.indexOf(path);
      if (found < 0) added.add(path);
      else {
        isKept[found] = 1;
        next = found + 1;
      }
    }
    return { added, removed: new Set(this.filter((index) => !isKept[index])) };
  }
}
