import { readFileSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { objectIdLength } from '../../git/tree.ts';
import { compareText } from '../../support/collections.ts';
import { ifExists, uniqueName, writePrivate } from '../../support/files.ts';
import { BaseTree, type TreeFile } from '../scan/base-tree.ts';
import { entryFrom, STAMPS, type FileEntry } from '../scan/file-entry.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { isSafeToIndex, INDEX_SUFFIX, stampIndexOf } from '../scan/stamp-index.ts';
import { FileTree } from '../scan/file-tree.ts';
import { snapshotsPath } from './folders.ts';
import type { StoredEntry, StoredSnapshot, StoredTree } from './records.ts';

/** With more changes than this, a tree gets a base of its own. */
const MAX_CHANGES = 500;

/** Turns snapshots into their stored form and back, and reads each base once. */
export class TreeStore {
  writtenBytes = 0;
  readonly #repository: Repository;
  readonly #oidBytes: number;
  readonly #bases = new Map<string, BaseTree | undefined>([['', BaseTree.EMPTY]]);

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#oidBytes = objectIdLength(repository) / 2;
  }

  /** Undefined if its base is gone or damaged. */
  load<Rest>(stored: Rest & { readonly tree: StoredTree }): (Omit<Rest, 'tree'> & { tree: FileTree }) | undefined {
    const base = this.#base(stored.tree.base);
    const changes = stored.tree.changes.map(
      ([path, oid = '', stamps]) => [path, stamps && entryFrom(oid, stamps)] as const,
    );
    return base && { ...stored, tree: new FileTree(base, new Map(changes)) };
  }

  /** The same files, with a new base if many differ from the old one. Their stamps were read after `checkedAt`. */
  compact(tree: FileTree, checkedAt: number): FileTree {
    const movable = [...tree.changes.values()].filter((entry) => !entry || isSafeToIndex(entry, checkedAt));
    if (movable.length <= MAX_CHANGES) return tree;
    const files: TreeFile[] = [];
    const fresh = new Map<string, FileEntry>();
    tree.forEach((entry, path) =>
      isSafeToIndex(entry, checkedAt) ? files.push([path, entry]) : fresh.set(path, entry),
    );
    files.sort((a, b) => compareText(a[0], b[0]));
    const base = BaseTree.of(uniqueName(), files, this.#oidBytes);
    this.#write(base.name, base.bytes);
    this.#write(base.name + INDEX_SUFFIX, stampIndexOf(this.#repository, files));
    this.#bases.set(base.name, base);
    return new FileTree(base, fresh);
  }

  #write(name: string, bytes: Buffer): void {
    writePrivate(snapshotsPath(this.#repository, 'bases', name), bytes);
    this.writtenBytes += bytes.length;
  }

  #base(name: string): BaseTree | undefined {
    if (!this.#bases.has(name)) {
      const bytes = ifExists(() => readFileSync(snapshotsPath(this.#repository, 'bases', name)));
      this.#bases.set(name, bytes && BaseTree.parse(name, bytes, this.#oidBytes));
    }
    return this.#bases.get(name);
  }
}

export function toStored({ tree, head, outside, late, lateFolders }: Snapshot): StoredSnapshot {
  const changes = Array.from(tree.changes, ([path, entry]): StoredEntry =>
    entry ? [path, entry.oid, STAMPS.map((stamp) => entry[stamp])] : [path],
  );
  return { tree: { base: tree.base.name, changes }, head, outside, late, lateFolders };
}
