import { Base } from './base.ts';
import { isSame, type Entry } from './entry.ts';

/** Undefined stands for a file that is not there. */
export type Changes = ReadonlyMap<string, Entry | undefined>;

export interface Difference {
  readonly path: string;
  readonly from?: Entry;
  readonly to?: Entry;
}

/** The files of a work tree. Changing, storing and comparing trees costs what differs from their base. */
export class Tree {
  static readonly EMPTY = new Tree(Base.EMPTY, new Map());

  readonly base: Base;
  readonly changes: Changes;

  constructor(base: Base, changes: Changes) {
    this.base = base;
    this.changes = changes;
  }

  get(path: string): Entry | undefined {
    return this.changes.has(path) ? this.changes.get(path) : this.base.get(path);
  }

  forEach(visit: (entry: Entry, path: string) => void): void {
    this.base.paths.all().forEach((path, index) => this.changes.has(path) || visit(this.base.entryAt(index), path));
    this.changes.forEach((entry, path) => entry && visit(entry, path));
  }

  changedSince(time: number): string[] {
    const paths = new Set([...this.base.changedSince(time), ...this.changes.keys()]);
    return [...paths].filter((path) => (this.get(path)?.ctime ?? -Infinity) >= time);
  }

  with(changes: Changes): Tree {
    const merged = new Map(this.changes);
    for (const [path, entry] of changes) {
      if (entry || this.base.get(path)) merged.set(path, entry);
      else merged.delete(path);
    }
    return new Tree(this.base, merged);
  }

  /** What must change to make this tree into `other`, by path. */
  differencesTo(other: Tree): Difference[] {
    const bases = this.base.name === other.base.name ? [] : this.base.paths.all().concat(other.base.paths.all());
    return [...new Set(bases.concat([...this.changes.keys(), ...other.changes.keys()]))]
      .sort()
      .map((path) => ({ path, from: this.get(path), to: other.get(path) }))
      .filter(({ from, to }) => !isSame(from, to));
  }
}
