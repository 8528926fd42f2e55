import { rmSync, statSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { listFolder, listTree, readText, writePrivate } from '../../support/files.ts';
import { KEEP_DAYS, MAX_STORE_BYTES } from '../limits.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { INDEX_SUFFIX } from '../scan/stamp-index.ts';
import { storePath } from './folders.ts';
import { readRecord } from './records.ts';
import { Trees, type Stored, type StoredTree } from './trees.ts';

export interface Bounds {
  readonly bytes: number;
  readonly days: number;
}

/** Any file of the store that holds snapshots. */
type Holder = Partial<Record<'before' | 'after' | 'latest', Stored<Snapshot>>>;

const DAY_MS = 86_400_000;
const BLOCK_BYTES = 4096;
/** A sweep makes this much room, so that the next snapshot does not call for another. */
const LOW_WATER = 0.8;

const sizeOf = (path: string): number =>
  Math.ceil((statSync(path, { throwIfNoEntry: false })?.size ?? -1) / BLOCK_BYTES) * BLOCK_BYTES;

/** Counts what was added, and sweeps once a day or when the store is full. Call it under the lock. */
export function keepInBounds(repository: Repository, addedBytes: number): void {
  const [used = 0, sweptAt = 0] = (readText(storePath(repository, 'usage')) ?? `0 ${Date.now()}`)
    .split(' ')
    .map(Number);
  const isFine = used + addedBytes <= MAX_STORE_BYTES && Math.abs(Date.now() - sweptAt) < DAY_MS;
  if (isFine) writePrivate(storePath(repository, 'usage'), `${used + addedBytes} ${sweptAt}`);
  else sweep(repository, { bytes: MAX_STORE_BYTES * LOW_WATER, days: KEEP_DAYS });
}

/** Keeps the newest snapshots that fit the bounds, and removes every byte that none of them needs. */
export function sweep(repository: Repository, bounds: Bounds = { bytes: Infinity, days: KEEP_DAYS }): void {
  const needed = new Needed(repository);
  let used = 0;
  for (const { path, mtimeMs } of holdersOf(repository)) {
    const holder = used <= bounds.bytes && Date.now() - mtimeMs < bounds.days * DAY_MS && readRecord<Holder>(path);
    if (holder) {
      const trees = [holder.before?.tree, holder.after?.tree, holder.latest?.tree];
      used += trees.reduce((sum, tree) => sum + (tree ? needed.add(tree) : 0), sizeOf(path));
    } else rmSync(path, { force: true });
  }
  for (const folder of ['blobs', 'bases']) {
    const unneeded = listFolder(storePath(repository, folder)).filter((name) => !needed.names.has(name));
    for (const name of unneeded) rmSync(storePath(repository, folder, name), { force: true });
  }
  for (const stem of listFolder(storePath(repository, 'sessions'))) {
    const folder = storePath(repository, 'sessions', stem);
    if (listFolder(folder).length === 0) rmSync(folder, { recursive: true, force: true });
  }
  writePrivate(storePath(repository, 'usage'), `${used} ${Date.now()}`);
}

/** Newest first, after what rewinds have saved: that may be the only copy of a person's work. */
function holdersOf(repository: Repository): { path: string; mtimeMs: number }[] {
  const filesIn = (name: string): string[] => listTree(storePath(repository, name));
  return [filesIn('saved'), [...filesIn('sessions'), ...filesIn('seen')]].flatMap((paths) =>
    paths
      .map((path) => ({ path, stats: statSync(path) }))
      .flatMap(({ path, stats }) => (stats.isFile() ? { path, mtimeMs: stats.mtimeMs } : []))
      .sort((a, b) => b.mtimeMs - a.mtimeMs),
  );
}

/** The blobs and bases of some trees, found in one pass over each base. */
class Needed {
  readonly names = new Set<string>();
  readonly #repository: Repository;
  readonly #copies: Set<string>;
  /** By base: the copies of its files that every tree so far has replaced. */
  readonly #unclaimed = new Map<string, Map<string, string>>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#copies = new Set(listFolder(storePath(repository, 'blobs')));
  }

  /** Gives the bytes that only this tree needs so far. */
  add({ base, changes }: StoredTree): number {
    let bytes = base === '' ? 0 : this.#claim('bases', base) + this.#claim('bases', base + INDEX_SUFFIX);
    const replaced = new Set(changes.map(([path]) => path));
    const unclaimed = this.#unclaimedOf(base);
    for (const [, oid] of changes) if (oid && this.#copies.has(oid)) bytes += this.#claim('blobs', oid);
    for (const [path, oid] of unclaimed) {
      if (!replaced.has(path) && unclaimed.delete(path)) bytes += this.#claim('blobs', oid);
    }
    return bytes;
  }

  #claim(folder: string, name: string): number {
    if (this.names.has(name)) return 0;
    this.names.add(name);
    return sizeOf(storePath(this.#repository, folder, name));
  }

  #unclaimedOf(base: string): Map<string, string> {
    const known = this.#unclaimed.get(base);
    if (known) return known;
    const copies = new Map<string, string>();
    const whole = new Trees(this.#repository).load({ tree: { base, changes: [] } });
    whole?.tree.forEach(({ oid }, path) => this.#copies.has(oid) && copies.set(path, oid));
    this.#unclaimed.set(base, copies);
    return copies;
  }
}
