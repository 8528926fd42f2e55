import { watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { requestFolder } from '../snapshots/request.ts';
import { awaitRequest } from '../snapshots/pending.ts';
import { takeSnapshots } from '../snapshots/take.ts';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';

/**
 * All the work that a hook leaves to its detached process. `pid` is this process's, if the hook asked for a snapshot.
 * The work tree is changing meanwhile, so the snapshot comes before anything else is even loaded.
 */
export async function sealAfterHook(repository: Repository, session: SessionKey, pid?: number): Promise<void> {
  if (pid !== undefined) await awaitRequest(repository, pid);
  using _ = pid === undefined ? undefined : await serveRequests(repository);
  const [{ findAgent }, { recordCheckpoints }, { tidy }, { TraceStore }, { catchUp, trySeal }] = await Promise.all([
    import('../agents/registry.ts'),
    import('./checkpoints.ts'),
    import('../store/tidy.ts'),
    import('../store/trace-store.ts'),
    import('./catch-up.ts'),
  ]);
  using store = new TraceStore(repository);
  const others = pid === undefined ? [] : await recordCheckpoints(store, pid).catch(() => []);
  for (const key of [session, ...others]) await trySeal(store, key);
  const lagMs = (await findAgent(session.agent)?.transcripts?.())?.lagMs;
  if (lagMs) await sleep(lagMs);
  await catchUp(store, { wait: false });
  await tidy(store);
}

/**
 * Takes the waiting snapshots, and then those of any hook that follows while this process lives, which is sooner
 * than that hook's own process can start. A failure is left for the request's own process to meet and log.
 */
async function serveRequests(repository: Repository): Promise<Disposable | undefined> {
  let queue = Promise.resolve();
  const serve = (): void => void (queue = queue.then(() => takeSnapshots(repository)).catch(() => undefined));
  serve();
  await queue;
  try {
    const watcher = watch(requestFolder(repository), serve).on('error', () => undefined);
    serve();
    return { [Symbol.dispose]: () => watcher.close() };
  } catch {
    return undefined;
  }
}
