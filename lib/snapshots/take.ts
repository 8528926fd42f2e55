import { existsSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { mapConcurrently } from '../support/collections.ts';
import { MAX_LISTED_FILES } from './limits.ts';
import { finish, listPending, type Pending } from './pending.ts';
import { observe } from './scan/observe.ts';
import { Tree } from './scan/tree.ts';
import { withStoreLock } from './store/folders.ts';
import { PrivateStore } from './store/private-store.ts';
import { keepInBounds } from './store/sweep.ts';
import { isWanted, serve } from './turns.ts';

/** Takes the snapshots that this work tree's hooks have asked for. One reading serves all that are waiting. */
export async function takeSnapshots(repository: Repository): Promise<void> {
  using store = new PrivateStore(repository);
  if (!waiting(store).some((request) => isWanted(store, request))) return;
  await withStoreLock(repository, async () => {
    const requests = waiting(store);
    const first = requests.find((request) => isWanted(store, request));
    if (!first) return;
    const earlier = store.sightings();
    const [latest] = earlier;
    const observed = await observe(repository, latest?.tree ?? Tree.EMPTY, {
      settledBefore: first.cutoff,
      keep: (content) => store.blobs.keep(content),
    });
    const seen = { ...observed, tree: store.trees.compact(observed.tree, first.cutoff) };
    store.saveSightings(seen, ...earlier);
    for (const request of requests) if (isWanted(store, request)) await serve(store, request, { seen, earlier });
    if (latest) await adoptDisplaced(store, latest.tree, observed.tree);
    keepInBounds(repository, store.writtenBytes);
  });
}

function waiting({ repository }: PrivateStore): Pending[] {
  const requests = listPending(repository);
  requests.filter(({ workTree }) => !existsSync(workTree)).forEach(finish);
  return requests.filter(({ workTree }) => workTree === repository.workTree);
}

/**
 * Copies the borrowed blobs of files that have just changed. They are the ones that a rewind will need, and that an
 * amended commit leaves to `git gc`. A change to very many files is a checkout, whose blobs another branch holds.
 */
async function adoptDisplaced({ blobs }: PrivateStore, earlier: Tree, now: Tree): Promise<void> {
  const displaced = earlier
    .differencesTo(now)
    .flatMap(({ from }) => (from?.oid && !blobs.has(from.oid) ? from.oid : []));
  if (displaced.length <= MAX_LISTED_FILES) await mapConcurrently(displaced, 4, (oid) => blobs.adopt(oid));
}
