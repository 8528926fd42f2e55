import { existsSync } from 'node:fs';
import { findRepository, type Repository } from '../git/repository.ts';
import { mapConcurrently } from '../support/collections.ts';
import { MAX_LISTED_FILES } from './limits.ts';
import { removeRequest, listPending, type PendingRequest } from './pending.ts';
import { openTurnWorkTree } from './request.ts';
import { scanWorkTree } from './scan/scan-work-tree.ts';
import type { Scans } from './scan/snapshot-at.ts';
import { FileTree } from './scan/file-tree.ts';
import { withSnapshotsLock, worktreeIdOf } from './store/folders.ts';
import { SnapshotStore } from './store/snapshot-store.ts';
import { keepInBounds, roomIn } from './store/sweep.ts';
import { advanceTurn, leftAt, needsSnapshot } from './turn-boundaries.ts';

/** Takes the snapshots that this work tree's hooks have asked for. One scan answers every waiting request. */
export async function takeSnapshots(repository: Repository): Promise<void> {
  using store = new SnapshotStore(repository);
  if (!waitingRequests(store).some((request) => needsSnapshot(store, request))) return;
  await withSnapshotsLock(repository, async () => {
    const requests = waitingRequests(store);
    const first = requests.find((request) => needsSnapshot(store, request));
    if (!first) return;
    await withScans(store, first, async (scans) => {
      for (const request of requests) {
        if (!needsSnapshot(store, request)) continue;
        await endTurnInOtherWorktree(store, request);
        await advanceTurn(store, request, scans);
      }
    });
  });
}

function waitingRequests({ repository }: SnapshotStore): PendingRequest[] {
  const requests = listPending(repository);
  requests.filter(({ workTree }) => !existsSync(workTree)).forEach(removeRequest);
  return requests.filter(({ workTree }) => workTree === repository.workTree);
}

/** Scans the work tree for a request, lets `record` make snapshots of that, and then looks after the store. */
async function withScans(
  store: SnapshotStore,
  { at, cutoff }: PendingRequest,
  record: (scans: Scans) => Promise<void>,
): Promise<void> {
  const { repository } = store;
  const earlier = store.recentScans();
  const [latest] = earlier;
  const scan = await scanWorkTree(repository, latest?.tree ?? FileTree.EMPTY, {
    settledBefore: cutoff,
    room: roomIn(repository),
    clockLead: Math.max(0, cutoff - Date.parse(at)),
    keep: (content) => store.blobs.keep(content),
  });
  const current = { ...scan, tree: store.trees.compact(scan.tree, cutoff) };
  store.saveScans(current, ...earlier);
  await record({ current, earlier });
  if (latest) await copyReplacedBlobs(store, latest.tree, scan.tree);
  keepInBounds(repository, store.writtenBytes);
}

/** When the agent has come here in the middle of a turn, the worktree that it left gets a checkpoint of its own. */
async function endTurnInOtherWorktree(store: SnapshotStore, request: PendingRequest): Promise<void> {
  const { repository } = store;
  const workTree = openTurnWorkTree(repository, request.session);
  if (workTree === undefined || workTree === repository.workTree) return;
  const left = findRepository(workTree, repository.env);
  if (left?.commonDir !== repository.commonDir || worktreeIdOf(left) !== store.turn(request.session)?.place) return;
  // Any other hook finds the turn open only because it was interrupted, perhaps long ago.
  const moment = request.moment === 'enter' || request.moment === 'stop' ? 'stop' : 'session-end';
  const leaving = { ...request, moment, workTree, at: leftAt(request.at) } as const;
  using leftStore = new SnapshotStore(left);
  await withScans(leftStore, leaving, (scans) => advanceTurn(leftStore, leaving, scans));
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
