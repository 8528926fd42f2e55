/** A file or a symlink in the work tree. */
export interface Entry {
  /** The git blob id of its raw bytes; empty if they were not saved. */
  readonly oid: string;
  /** Type and permissions, as `lstat` gives them. */
  readonly mode: number;
  readonly size: number;
  /** When it last changed in any way. Unlike the modification time, no program can set it. */
  readonly ctime: number;
  /** `UNSETTLED` if the file could change again and keep its `ctime`. */
  readonly inode: number;
}

export const UNSETTLED = -1;
export const SYMLINK = 0o120000;

/** Every file at some time, stored once for all the trees that differ little from it. */
export interface Base {
  readonly name: string;
  readonly entries: ReadonlyMap<string, Entry>;
}

/** Undefined stands for a file that is not there. */
export type Changes = ReadonlyMap<string, Entry | undefined>;

export interface Difference {
  readonly path: string;
  readonly from?: Entry;
  readonly to?: Entry;
}

/** The files of a work tree. Changing, storing and comparing trees costs what differs from their base. */
export class Tree {
  static readonly EMPTY = new Tree({ name: '', entries: new Map() }, new Map());

  readonly base: Base;
  readonly changes: Changes;

  constructor(base: Base, changes: Changes) {
    this.base = base;
    this.changes = changes;
  }

  get(path: string): Entry | undefined {
    return this.changes.has(path) ? this.changes.get(path) : this.base.entries.get(path);
  }

  forEach(visit: (entry: Entry, path: string) => void): void {
    this.base.entries.forEach((entry, path) => this.changes.has(path) || visit(entry, path));
    this.changes.forEach((entry, path) => entry && visit(entry, path));
  }

  with(changes: Changes): Tree {
    const merged = new Map(this.changes);
    for (const [path, entry] of changes) {
      if (entry || this.base.entries.has(path)) merged.set(path, entry);
      else merged.delete(path);
    }
    return new Tree(this.base, merged);
  }

  /** What must change to make this tree into `other`, by path. */
  differencesTo(other: Tree): Difference[] {
    const sources = [this.changes, other.changes];
    if (this.base.name !== other.base.name) sources.push(this.base.entries, other.base.entries);
    const paths = new Set<string>();
    for (const source of sources) {
      for (const path of source.keys()) if (!isSame(this.get(path), other.get(path))) paths.add(path);
    }
    return [...paths].sort().map((path) => ({ path, from: this.get(path), to: other.get(path) }));
  }
}

export function isSymlink({ mode }: Pick<Entry, 'mode'>): boolean {
  return (mode & 0o170000) === SYMLINK;
}

export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.mode !== b.mode || a.size !== b.size) return false;
  return a.oid && b.oid ? a.oid === b.oid : a.ctime === b.ctime;
}
