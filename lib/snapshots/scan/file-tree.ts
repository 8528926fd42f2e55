import { BaseTree } from './base-tree.ts';
import { isSame, type FileEntry } from './file-entry.ts';

/** Undefined stands for a file that is not there. */
export type Changes = ReadonlyMap<string, FileEntry | undefined>;

export interface FileDifference {
  readonly path: string;
  readonly from?: FileEntry;
  readonly to?: FileEntry;
}

/** The files of a work tree. It is a base and changes to it, so most operations cost only as much as the changes. */
export class FileTree {
  static readonly EMPTY = new FileTree(BaseTree.EMPTY, new Map());

  readonly base: BaseTree;
  readonly changes: Changes;

  constructor(base: BaseTree, changes: Changes) {
    this.base = base;
    this.changes = changes;
  }

  get(path: string): FileEntry | undefined {
    return this.changes.has(path) ? this.changes.get(path) : this.base.get(path);
  }

  forEach(visit: (entry: FileEntry, path: string) => void): void {
    this.base.paths.all().forEach((path, index) => this.changes.has(path) || visit(this.base.entryAt(index), path));
    this.changes.forEach((entry, path) => entry && visit(entry, path));
  }

  changedSince(time: number): string[] {
    const paths = new Set([...this.base.changedSince(time), ...this.changes.keys()]);
    return [...paths].filter((path) => (this.get(path)?.ctime ?? -Infinity) >= time);
  }

  /** The files whose bytes were not saved. */
  unsaved(): string[] {
    return [...new Set([...this.base.unsaved(), ...this.changes.keys()])].filter((path) => this.get(path)?.oid === '');
  }

  with(changes: Changes): FileTree {
    const merged = new Map(this.changes);
    for (const [path, entry] of changes) {
      if (entry || this.base.get(path)) merged.set(path, entry);
      else merged.delete(path);
    }
    return new FileTree(this.base, merged);
  }

  /** What must change to make this tree into `other`, by path. */
  differencesTo(other: FileTree): FileDifference[] {
    const bases = this.base.name === other.base.name ? [] : this.base.paths.all().concat(other.base.paths.all());
    return [...new Set(bases.concat([...this.changes.keys(), ...other.changes.keys()]))]
      .sort()
      .map((path) => ({ path, from: this.get(path), to: other.get(path) }))
      .filter(({ from, to }) => !isSame(from, to));
  }
}
