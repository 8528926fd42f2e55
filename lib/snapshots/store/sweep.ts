import { rmSync, statSync } from 'node:fs';
import * as v from 'valibot';
import type { Repository } from '../../git/repository.ts';
import { listFolder, listTree, readText, writePrivate } from '../../support/files.ts';
import { KEEP_DAYS, MAX_STORE_BYTES } from '../limits.ts';
import { INDEX_SUFFIX } from '../scan/stamp-index.ts';
import { snapshotsPath } from './folders.ts';
import { LocalCheckpoint, readRecord, RecentScans, TurnState, type StoredTree } from './records.ts';
import { TreeStore } from './tree-store.ts';

export interface Bounds {
  readonly bytes: number;
  readonly days: number;
}

interface RecordFile {
  readonly path: string;
  readonly mtimeMs: number;
  /** Nothing is rewound to it: it is a scan, or what a killed write left. */
  readonly isDisposable: boolean;
}

const AnyRecord = v.union([LocalCheckpoint, TurnState, RecentScans]);

const DAY_MS = 86_400_000;
const BLOCK_BYTES = 4096;
/** A sweep shrinks the store to this share of its limit, so that the next snapshot does not need another. */
const LOW_WATER = 0.8;

const sizeOf = (path: string): number =>
  Math.ceil((statSync(path, { throwIfNoEntry: false })?.size ?? -1) / BLOCK_BYTES) * BLOCK_BYTES;

/** Counts what was added, and sweeps once a day or when the store is full. Call it under the lock. */
export function keepInBounds(repository: Repository, addedBytes: number): void {
  const usage = readText(snapshotsPath(repository, 'usage')) ?? `0 ${Date.now()}`;
  // A damaged count gives NaN, which fails the test below and so leads to a sweep.
  const [used = 0, sweptAt = 0] = usage.split(' ').map(Number);
  const isFine = used + addedBytes <= MAX_STORE_BYTES && Math.abs(Date.now() - sweptAt) < DAY_MS;
  if (isFine) writePrivate(snapshotsPath(repository, 'usage'), `${used + addedBytes} ${sweptAt}`);
  else sweep(repository, { bytes: MAX_STORE_BYTES * LOW_WATER, days: KEEP_DAYS });
}

/**
 * Keeps the newest snapshots that fit the bounds, and removes every byte that none of them needs.
 *
 * A damaged record does not tell which bytes it needs, and they may be the only copy of a person's work. So until it
 * expires it stays, and so does every blob and base that is not newer than it. Gives the paths of such records.
 */
export function sweep(repository: Repository, bounds: Bounds = { bytes: Infinity, days: KEEP_DAYS }): string[] {
  const reachable = new ReachableFiles(repository);
  const damaged: RecordFile[] = [];
  let used = 0;
  for (const file of recordFiles(repository)) {
    const isInBounds = used <= bounds.bytes && Date.now() - file.mtimeMs < bounds.days * DAY_MS;
    const trees = isInBounds ? treesIn(file.path) : undefined;
    if (trees?.every((tree) => reachable.canRead(tree)))
      used += trees.reduce((sum, tree) => sum + reachable.add(tree), sizeOf(file.path));
    else if (isInBounds && !file.isDisposable) damaged.push(file);
    else rmSync(file.path, { force: true });
  }
  for (const folder of ['blobs', 'bases']) {
    for (const name of listFolder(snapshotsPath(repository, folder))) {
      const path = snapshotsPath(repository, folder, name);
      const mayBeNeeded = reachable.names.has(name) || damaged.some(({ mtimeMs }) => statSync(path).mtimeMs <= mtimeMs);
      if (!mayBeNeeded) rmSync(path, { force: true });
    }
  }
  for (const stem of listFolder(snapshotsPath(repository, 'sessions'))) {
    const folder = snapshotsPath(repository, 'sessions', stem);
    if (listFolder(folder).length === 0) rmSync(folder, { recursive: true, force: true });
  }
  writePrivate(snapshotsPath(repository, 'usage'), `${used} ${Date.now()}`);
  return damaged.map(({ path }) => path);
}

/** States saved by rewinds come first, as they may be the only copy of a person's work. Then the newest are first. */
function recordFiles(repository: Repository): RecordFile[] {
  const filesIn = (folder: string): RecordFile[] =>
    listTree(snapshotsPath(repository, folder)).flatMap((path) => {
      const stats = statSync(path);
      const isDisposable = folder === 'seen' || path.endsWith('.tmp');
      return stats.isFile() ? { path, mtimeMs: stats.mtimeMs, isDisposable } : [];
    });
  const groups = [filesIn('saved'), [...filesIn('sessions'), ...filesIn('seen')]];
  return groups.flatMap((files) => files.sort((a, b) => b.mtimeMs - a.mtimeMs));
}

function treesIn(path: string): StoredTree[] | undefined {
  const record = readRecord(AnyRecord, path);
  if (!record) return undefined;
  const snapshots = 'latest' in record ? [record.latest] : [record.before, record.after];
  return snapshots.flatMap((snapshot) => snapshot?.tree ?? []);
}

/** The blobs and bases that the trees added so far need. Each base is read once. */
class ReachableFiles {
  readonly names = new Set<string>();
  readonly #repository: Repository;
  readonly #copies: Set<string>;
  /** For each base, the blob ids by path of its copied files that no tree has needed yet; undefined if it is damaged. */
  readonly #unclaimed = new Map<string, Map<string, string> | undefined>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#copies = new Set(listFolder(snapshotsPath(repository, 'blobs')));
  }

  canRead({ base }: StoredTree): boolean {
    return this.#unclaimedOf(base) !== undefined;
  }

  /** Gives the bytes that this tree needs and no earlier one did. */
  add({ base, changes }: StoredTree): number {
    let bytes = base === '' ? 0 : this.#claim('bases', base) + this.#claim('bases', base + INDEX_SUFFIX);
    const replaced = new Set(changes.map(([path]) => path));
    const unclaimed = this.#unclaimedOf(base) ?? new Map<string, string>();
    for (const [, oid] of changes) if (oid && this.#copies.has(oid)) bytes += this.#claim('blobs', oid);
    for (const [path, oid] of unclaimed) {
      if (!replaced.has(path) && unclaimed.delete(path)) bytes += this.#claim('blobs', oid);
    }
    return bytes;
  }

  #claim(folder: string, name: string): number {
    if (this.names.has(name)) return 0;
    this.names.add(name);
    return sizeOf(snapshotsPath(this.#repository, folder, name));
  }

  #unclaimedOf(base: string): Map<string, string> | undefined {
    if (this.#unclaimed.has(base)) return this.#unclaimed.get(base);
    const copies = new Map<string, string>();
    const whole = new TreeStore(this.#repository).load({ tree: { base, changes: [] } });
    whole?.tree.forEach(({ oid }, path) => this.#copies.has(oid) && copies.set(path, oid));
    this.#unclaimed.set(base, whole && copies);
    return whole && copies;
  }
}
