import type { Repository } from '../../git/repository.ts';
import { readText, uniqueName, writePrivate } from '../../support/files.ts';
import { tryParseJson } from '../../support/json.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { Tree, type Base, type Changes, type Entry } from '../snapshot/tree.ts';
import { storePath } from './folders.ts';

type Row = [path: string] | [path: string, oid: string, mode: number, size: number, ctime: number, inode: number];

export interface StoredTree {
  readonly base: string;
  readonly changes: readonly Row[];
}

export type Stored<Whole extends Snapshot> = Omit<Whole, 'tree'> & { readonly tree: StoredTree };

/** With more changes than this, a tree becomes a base of its own. */
const MAX_CHANGES = 1000;

/** Turns snapshots into their stored form and back, and reads each base once. */
export class Trees {
  writtenBytes = 0;
  readonly #repository: Repository;
  readonly #bases = new Map<string, Base | undefined>([['', Tree.EMPTY.base]]);

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Undefined if its base is gone or damaged. */
  load<Rest>(stored: Rest & { readonly tree: StoredTree }): (Omit<Rest, 'tree'> & { tree: Tree }) | undefined {
    const base = this.#base(stored.tree.base);
    return base && { ...stored, tree: new Tree(base, changesOf(stored.tree.changes)) };
  }

  /** The same files, with a new base if they have come far from the old one. */
  compact(tree: Tree): Tree {
    if (tree.changes.size <= MAX_CHANGES) return tree;
    const entries = new Map<string, Entry>();
    tree.forEach((entry, path) => entries.set(path, entry));
    const base = { name: uniqueName(), entries };
    const json = JSON.stringify(rowsOf(entries));
    writePrivate(storePath(this.#repository, 'bases', base.name), json);
    this.writtenBytes += json.length;
    this.#bases.set(base.name, base);
    return new Tree(base, new Map());
  }

  #base(name: string): Base | undefined {
    if (!this.#bases.has(name)) {
      const rows = tryParseJson(readText(storePath(this.#repository, 'bases', name)));
      this.#bases.set(name, Array.isArray(rows) ? { name, entries: changesOf(rows) as Base['entries'] } : undefined);
    }
    return this.#bases.get(name);
  }
}

export function stored({ tree, head, outside, late, lateFolders }: Snapshot): Stored<Snapshot> {
  return { tree: { base: tree.base.name, changes: rowsOf(tree.changes) }, head, outside, late, lateFolders };
}

function rowsOf(changes: Changes): Row[] {
  return Array.from(changes, ([path, entry]) =>
    entry ? [path, entry.oid, entry.mode, entry.size, entry.ctime, entry.inode] : [path],
  );
}

function changesOf(rows: readonly Row[]): Changes {
  const changes = new Map<string, Entry | undefined>();
  for (const row of rows) {
    const entry =
      row.length === 1 ? undefined : { oid: row[1], mode: row[2], size: row[3], ctime: row[4], inode: row[5] };
    changes.set(row[0], entry);
  }
  return changes;
}
