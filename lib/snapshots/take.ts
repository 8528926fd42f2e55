import { existsSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { mapConcurrently } from '../support/collections.ts';
import { MAX_LISTED_FILES } from './limits.ts';
import { removeRequest, listPending, type PendingRequest } from './pending.ts';
import { scanWorkTree } from './scan/scan-work-tree.ts';
import { FileTree } from './scan/file-tree.ts';
import { withSnapshotsLock } from './store/folders.ts';
import { SnapshotStore } from './store/snapshot-store.ts';
import { keepInBounds } from './store/sweep.ts';
import { needsSnapshot, advanceTurn } from './turn-boundaries.ts';

/** Takes the snapshots that this work tree's hooks have asked for. One scan answers every waiting request. */
export async function takeSnapshots(repository: Repository): Promise<void> {
  using store = new SnapshotStore(repository);
  if (!waitingRequests(store).some((request) => needsSnapshot(store, request))) return;
  await withSnapshotsLock(repository, async () => {
    const requests = waitingRequests(store);
    const first = requests.find((request) => needsSnapshot(store, request));
    if (!first) return;
    const earlier = store.recentScans();
    const [latest] = earlier;
    const scan = await scanWorkTree(repository, latest?.tree ?? FileTree.EMPTY, {
      settledBefore: first.cutoff,
      keep: (content) => store.blobs.keep(content),
    });
    const current = { ...scan, tree: store.trees.compact(scan.tree, first.cutoff) };
    store.saveScans(current, ...earlier);
    for (const request of requests)
      if (needsSnapshot(store, request)) await advanceTurn(store, request, { current, earlier });
    if (latest) await copyReplacedBlobs(store, latest.tree, scan.tree);
    keepInBounds(repository, store.writtenBytes);
  });
}

function waitingRequests({ repository }: SnapshotStore): PendingRequest[] {
  const requests = listPending(repository);
  requests.filter(({ workTree }) => !existsSync(workTree)).forEach(removeRequest);
  return requests.filter(({ workTree }) => workTree === repository.workTree);
}

/**
 * Copies the borrowed blobs of files that have just changed: a rewind will need them, and `git gc` removes them if
 * their commit is amended. When very many files change it is a checkout, and the other branch keeps their blobs.
 */
async function copyReplacedBlobs({ blobs }: SnapshotStore, earlier: FileTree, now: FileTree): Promise<void> {
  const replaced = earlier
    .differencesTo(now)
    .flatMap(({ from }) => (from?.oid && !blobs.has(from.oid) ? from.oid : []));
  if (replaced.length <= MAX_LISTED_FILES) await mapConcurrently(replaced, 4, (oid) => blobs.ensureCopy(oid));
}
