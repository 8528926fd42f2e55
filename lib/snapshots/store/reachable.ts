import type { Repository } from '../../git/repository.ts';
import { cached } from '../../support/collections.ts';
import { listFolder } from '../../support/files.ts';
import { INDEX_SUFFIX } from '../scan/stamp-index.ts';
import { diskBytes } from './disk.ts';
import { snapshotsPath } from './folders.ts';
import { sharedFilesOf, type StoredSnapshot } from './records.ts';
import { TreeStore } from './tree-store.ts';

/** The files that some snapshots need, beyond those that are claimed already. */
export interface Needs {
  readonly bytes: number;
  /** Claims them, and gives `bytes`. */
  claim(): number;
}

/** The blobs, bases and lists that the snapshots which a sweep keeps have claimed. Each base is read once. */
export class ReachableFiles {
  readonly #repository: Repository;
  readonly #claimed = new Set<string>();
  readonly #copies: Set<string>;
  /** For each base, the blob ids by path of its copied files that are not claimed yet; undefined if it is damaged. */
  readonly #unclaimed = new Map<string, Map<string, string> | undefined>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#copies = new Set(listFolder(snapshotsPath(repository, 'blobs')));
  }

  has(path: string): boolean {
    return this.#claimed.has(path);
  }

  /** Undefined if the base of one of them is gone or damaged. */
  needs(snapshots: readonly StoredSnapshot[]): Needs | undefined {
    const paths = new Set<string>();
    const need = (folder: string, name: string): boolean => {
      const path = snapshotsPath(this.#repository, folder, name);
      return !this.#claimed.has(path) && Boolean(paths.add(path));
    };
    for (const snapshot of snapshots) {
      const { base, changes } = snapshot.tree;
      const unclaimed = cached(this.#unclaimed, base, () => this.#copiesIn(base));
      if (!unclaimed) return undefined;
      for (const name of sharedFilesOf(snapshot)) need('bases', name);
      if (base !== '') need('bases', base + INDEX_SUFFIX);
      for (const [, oid] of changes) if (oid && this.#copies.has(oid)) need('blobs', oid);
      const replaced = new Set(changes.map(([path]) => path));
      for (const [path, oid] of unclaimed) if (!replaced.has(path) && !need('blobs', oid)) unclaimed.delete(path);
    }
    const bytes = [...paths].reduce((sum, path) => sum + diskBytes(path), 0);
    const claim = (): number => {
      for (const path of paths) this.#claimed.add(path);
      return bytes;
    };
    return { bytes, claim };
  }

  #copiesIn(base: string): Map<string, string> | undefined {
    const copies = new Map<string, string>();
    const whole = new TreeStore(this.#repository).loadTree({ base, changes: [] });
    whole?.forEach(({ oid }, path) => this.#copies.has(oid) && copies.set(path, oid));
    return whole && copies;
  }
}
