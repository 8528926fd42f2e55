import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { objectIdLength } from '../../git/tree.ts';
import { cached, compareText } from '../../support/collections.ts';
import { ifExists, uniqueName } from '../../support/files.ts';
import { BaseTree, type TreeFile } from '../scan/base-tree.ts';
import { entryFrom, STAMPS, type FileEntry } from '../scan/file-entry.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { isSafeToIndex, INDEX_SUFFIX, stampIndexOf } from '../scan/stamp-index.ts';
import { FileTree } from '../scan/file-tree.ts';
import { writeToStore } from './disk.ts';
import { snapshotsPath } from './folders.ts';
import type { StoredEntry, StoredList, StoredSnapshot, StoredTree } from './records.ts';

/** With more changes than this, a tree gets a base of its own. */
const MAX_CHANGES = 500;
/** With more names than this, a list gets a file of its own. */
const MAX_INLINE_NAMES = 40;

const listName = (bytes: Buffer): string => `${hash('sha1', bytes)}.list`;

/** Turns snapshots into their stored form and back, and reads each base once. */
export class TreeStore {
  writtenBytes = 0;
  readonly #repository: Repository;
  readonly #oidBytes: number;
  readonly #bases = new Map<string, BaseTree | undefined>([['', BaseTree.EMPTY]]);
  readonly #lists = new Map<string, readonly string[] | undefined>();
  readonly #listNames = new Map<readonly string[], string>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#oidBytes = objectIdLength(repository) / 2;
  }

  /** Undefined if a file that it shares with other snapshots is gone or damaged. */
  load<Stored extends StoredSnapshot>(stored: Stored): (Omit<Stored, keyof Snapshot> & Snapshot) | undefined {
    const tree = this.loadTree(stored.tree);
    const outside = this.#loadList(stored.outside);
    const folderModes = stored.folderModes === undefined ? undefined : this.#loadList(stored.folderModes);
    return tree && outside && { ...stored, tree, outside, folderModes };
  }

  loadTree({ base: name, changes }: StoredTree): FileTree | undefined {
    const base = this.#base(name);
    const entries = changes.map(([path, oid = '', stamps]) => [path, stamps && entryFrom(oid, stamps)] as const);
    return base && new FileTree(base, new Map(entries));
  }

  /** Writes the lists that it shares with other snapshots, and gives the rest for a record to hold. */
  save({ tree, head, outside, folderModes, late, lateFolders }: Snapshot): StoredSnapshot {
    const changes = Array.from(tree.changes, ([path, entry]): StoredEntry =>
      entry ? [path, entry.oid, STAMPS.map((stamp) => entry[stamp])] : [path],
    );
    return {
      tree: { base: tree.base.name, changes },
      head,
      outside: this.#saveList(outside),
      folderModes: folderModes && this.#saveList(folderModes),
      late,
      lateFolders,
    };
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

  #saveList(list: readonly string[]): StoredList {
    if (list.length <= MAX_INLINE_NAMES) return list;
    return cached(this.#listNames, list, () => {
      const bytes = Buffer.from(list.join('\0'), 'latin1');
      const name = listName(bytes);
      if (!this.#read(name)?.equals(bytes)) this.#write(name, bytes);
      return name;
    });
  }

  #loadList(stored: StoredList): readonly string[] | undefined {
    if (typeof stored !== 'string') return stored;
    return cached(this.#lists, stored, () => {
      const bytes = this.#read(stored);
      if (!bytes || listName(bytes) !== stored) return undefined;
      const list = bytes.toString('latin1').split('\0');
      this.#listNames.set(list, stored);
      return list;
    });
  }

  #write(name: string, bytes: Buffer): void {
    this.writtenBytes += writeToStore(snapshotsPath(this.#repository, 'bases', name), bytes);
  }

  #read(name: string): Buffer | undefined {
    return ifExists(() => readFileSync(snapshotsPath(this.#repository, 'bases', name)));
  }

  #base(name: string): BaseTree | undefined {
    return cached(this.#bases, name, () => {
      const bytes = this.#read(name);
      return bytes && BaseTree.parse(name, bytes, this.#oidBytes);
    });
  }
}
