import { readFileSync } from 'node:fs';
import { objectFormatOf, type Repository } from '../../git/repository.ts';
import { compareText } from '../../support/collections.ts';
import { ifExists, uniqueName, writePrivate } from '../../support/files.ts';
import { Base, type File } from '../scan/base.ts';
import { entryFrom, STAMPS, type Entry } from '../scan/entry.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { gitCanWatch, INDEX_SUFFIX, stampIndexOf } from '../scan/stamp-index.ts';
import { Tree } from '../scan/tree.ts';
import { storePath } from './folders.ts';

type Row = [path: string, oid?: string, stamps?: number[]];

export interface StoredTree {
  readonly base: string;
  readonly changes: readonly Row[];
}

export type Stored<Whole extends Snapshot> = Omit<Whole, 'tree'> & { readonly tree: StoredTree };

/** With more changes than this, a tree gets a base of its own. */
const MAX_CHANGES = 500;

/** Turns snapshots into their stored form and back, and reads each base once. */
export class Trees {
  writtenBytes = 0;
  readonly #repository: Repository;
  readonly #bases = new Map<string, Base | undefined>([['', Base.EMPTY]]);

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Undefined if its base is gone or damaged. */
  load<Rest>(stored: Rest & { readonly tree: StoredTree }): (Omit<Rest, 'tree'> & { tree: Tree }) | undefined {
    const base = this.#base(stored.tree.base);
    const changes = stored.tree.changes.map(
      ([path, oid = '', stamps]) => [path, stamps && entryFrom(oid, stamps)] as const,
    );
    return base && { ...stored, tree: new Tree(base, new Map(changes)) };
  }

  /** The same files, with a new base if they have come far from the old one. All were checked after `checkedAt`. */
  compact(tree: Tree, checkedAt: number): Tree {
    const movable = [...tree.changes.values()].filter((entry) => !entry || gitCanWatch(entry, checkedAt));
    if (movable.length <= MAX_CHANGES) return tree;
    const files: File[] = [];
    const fresh = new Map<string, Entry>();
    tree.forEach((entry, path) => (gitCanWatch(entry, checkedAt) ? files.push([path, entry]) : fresh.set(path, entry)));
    files.sort((a, b) => compareText(a[0], b[0]));
    const format = objectFormatOf(this.#repository);
    const base = Base.of(uniqueName(), files, format);
    this.#write(base.name, base.bytes);
    this.#write(base.name + INDEX_SUFFIX, stampIndexOf(files, format));
    this.#bases.set(base.name, base);
    return new Tree(base, fresh);
  }

  #write(name: string, bytes: Buffer): void {
    writePrivate(storePath(this.#repository, 'bases', name), bytes);
    this.writtenBytes += bytes.length;
  }

  #base(name: string): Base | undefined {
    if (!this.#bases.has(name)) {
      const bytes = ifExists(() => readFileSync(storePath(this.#repository, 'bases', name)));
      this.#bases.set(name, bytes && Base.parse(name, bytes, objectFormatOf(this.#repository)));
    }
    return this.#bases.get(name);
  }
}

export function stored({ tree, head, outside, late, lateFolders }: Snapshot): Stored<Snapshot> {
  const changes = Array.from(tree.changes, ([path, entry]): Row =>
    entry ? [path, entry.oid, STAMPS.map((stamp) => entry[stamp])] : [path],
  );
  return { tree: { base: tree.base.name, changes }, head, outside, late, lateFolders };
}
