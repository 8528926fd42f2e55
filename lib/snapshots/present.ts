import { MAX_SNAPSHOT_BYTES } from './limits.ts';
import { FileTree } from './scan/file-tree.ts';
import { scanWorkTree, type DetailedScan, type ScanOptions } from './scan/scan-work-tree.ts';
import type { SnapshotStore } from './store/snapshot-store.ts';

/** How far a file's `ctime` can lag the clock. The coarsest file systems count in steps of two seconds. */
export const SETTLING_MS = 2000;

export interface PresentOptions extends Pick<ScanOptions, 'skip' | 'also'> {
  /** Copy the files that are read into the store, which takes the lock. Otherwise nothing is written. */
  readonly copy?: boolean;
}

/** The work tree as it is now, for a command. */
export function scanPresent(store: SnapshotStore, { copy, ...paths }: PresentOptions = {}): Promise<DetailedScan> {
  const { blobs, repository } = store;
  return scanWorkTree(repository, store.recentScans()[0]?.tree ?? FileTree.EMPTY, {
    ...paths,
    settledBefore: Date.now() - SETTLING_MS,
    room: { forNewFiles: MAX_SNAPSHOT_BYTES, forRetries: 0 },
    keep: (content) => (copy ? blobs.keep(content) : blobs.idOf(content)),
  });
}
