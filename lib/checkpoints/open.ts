import type { Repository } from '../git/repository.ts';
import { Sessions } from '../sessions/sessions.ts';
import { TraceStore } from '../store/trace-store.ts';
import { Catalogue } from './catalogue.ts';
import { awaitSnapshots, listPending } from './requests.ts';

/** What every checkpoint command starts from. Open it with `using`. */
export interface Checkpoints extends Disposable {
  readonly catalogue: Catalogue;
  /** Reads any session, but has handles for only a few. */
  readonly sessions: Sessions;
}

/** The first snapshot of a large work tree can take this long. */
const PATIENCE_MS = 30_000;

/** Waits until the turns that have just ended have their checkpoints. `session` is a prefix that is to be resolved. */
export async function openCheckpoints(repository: Repository, session?: string): Promise<Checkpoints> {
  await awaitSnapshots(repository, PATIENCE_MS);
  if (listPending(repository).length > 0) await finishOrphans(repository);
  const catalogue = new Catalogue();
  const sessions = await Sessions.open(repository, async (store) => {
    await catalogue.load(store);
    return session === undefined ? [] : catalogue.sessionsLike(session);
  });
  const close = (): void => sessions[Symbol.dispose]();
  await catalogue.addUnsealed(sessions.store, sessions.handles).catch((error: unknown) => {
    close();
    throw error;
  });
  return { catalogue, sessions, [Symbol.dispose]: close };
}

async function finishOrphans(repository: Repository): Promise<void> {
  const [{ recordCheckpoints }, { trySeal }] = await Promise.all([
    import('./record.ts'),
    import('../capture/catch-up.ts'),
  ]);
  using store = new TraceStore(repository);
  // A repository that cannot be written can still be read.
  for (const session of await recordCheckpoints(store).catch(() => []))
    await trySeal(store, session, { journalOnly: true });
}
