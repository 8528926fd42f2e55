import { watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { rememberRepository } from '../settings/known-repositories.ts';
import { requestFolder } from '../snapshots/request.ts';
import { awaitRequest } from '../snapshots/pending.ts';
import { takeSnapshots } from '../snapshots/take.ts';
import type { Repository } from '../git/repository.ts';
import { isSystemError, LibraError, unlessSystemError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import type { Env } from '../support/environment.ts';
import type { FollowedSession } from './visits/follow.ts';

/**
 * All the work that a hook leaves to its detached process. `hookPid` is the hook's, if it asks for a snapshot.
 * It gives the repositories that it sealed in, and never throws: the process has no terminal, so failures go to the log.
 */
export async function sealAfterHook(
  repository: Repository,
  session: SessionKey,
  hookPid?: number,
): Promise<Repository[]> {
  const log = logAs(repository, session, 'seal');
  await snapshotAndSeal(repository, session, hookPid).catch(log);
  return [repository, ...((await sealVisitsFrom(repository, session).catch(log)) ?? [])];
}

async function sealVisitsFrom(home: Repository, session: SessionKey): Promise<Repository[]> {
  const { readWatched } = await import('./watch.ts');
  const transcripts = Object.keys(readWatched(home, session)?.versions ?? {});
  return sealVisits({ session, startedIn: home.workTree, transcripts, home }, home.env);
}

/** Seals a session in each other recorded repository that it has changed, and gives those. */
export async function sealVisits(followed: FollowedSession, env: Env): Promise<Repository[]> {
  const { session } = followed;
  const visited = await (await import('./visits/follow.ts')).journalVisits(followed, env);
  await Promise.all(visited.map((one) => snapshotAndSeal(one, session).catch(logAs(one, session, 'seal'))));
  return visited;
}

/** The work tree may change at any moment, so the snapshot is taken before the other modules are even loaded. */
async function snapshotAndSeal(repository: Repository, session: SessionKey, hookPid?: number): Promise<void> {
  if (hookPid !== undefined) await awaitRequest(repository, hookPid);
  using _ = hookPid === undefined ? undefined : await takeSnapshotsOnRequest(repository, session);
  const [{ findAgent }, { recordCheckpoints }, { tidy }, { TraceStore }, { catchUp, trySeal }] = await Promise.all([
    import('../agents/registry.ts'),
    import('./checkpoints.ts'),
    import('../store/tidy.ts'),
    import('../store/trace-store.ts'),
    import('./catch-up.ts'),
  ]);
  // A store's git runs in the work tree, which Windows cannot remove meanwhile. So none stays open while this waits.
  {
    using store = new TraceStore(repository);
    const log = logAs(repository, session, 'checkpoint');
    const others = hookPid === undefined ? [] : await recordCheckpoints(store, process.pid).catch(log);
    for (const key of [session, ...(others ?? [])]) await trySeal(store, key);
  }
  const lagMs = (await findAgent(session.agent)?.transcripts?.())?.lagMs;
  if (lagMs) await sleep(lagMs);
  using store = new TraceStore(repository);
  await catchUp(store, { wait: false });
  rememberRepository(repository, repository.env);
  await tidy(store);
}

/**
 * Takes the waiting snapshots, and then those that later hooks ask for while this process lives. This process can
 * take them sooner than the later hook's own process can start.
 */
async function takeSnapshotsOnRequest(repository: Repository, session: SessionKey): Promise<Disposable> {
  const log = logAs(repository, session, 'checkpoint');
  // The request's own process tries again, and logs a failure of git or the disk if it meets one too.
  const onFailure = (error: unknown) => (error instanceof LibraError || isSystemError(error) ? undefined : log(error));
  let queue = Promise.resolve();
  const enqueue = (): void => void (queue = queue.then(() => takeSnapshots(repository)).catch(onFailure));
  enqueue();
  await queue;
  // Watching only saves time, since each request has a process of its own.
  const watcher = unlessSystemError(() => watch(requestFolder(repository), enqueue).on('error', () => undefined));
  enqueue();
  return { [Symbol.dispose]: () => watcher?.close() };
}

/** A `catch` handler. It loads the log's module only when needed, because that loads the redactor. */
function logAs(repository: Repository, session: SessionKey, step: string): (error: unknown) => Promise<void> {
  return async (error) => (await import('../store/failure-log.ts')).logFailure(repository, session, step, error);
}
