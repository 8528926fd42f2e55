import type { Repository } from '../../git/repository.ts';
import type { ByTime } from '../../sessions/by-time.ts';
import { Sessions, type OnProgress } from '../../sessions/sessions.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { loadCatalogue } from './catalogue.ts';
import { awaitSnapshots, listPending } from '../../snapshots/pending.ts';

/** What every checkpoint command starts from. Open it with `using`. */
export interface Checkpoints extends Disposable {
  readonly catalogue: ByTime;
  readonly sessions: Sessions;
}

/** The first snapshot of a large work tree can take this long. */
const PATIENCE_MS = 30_000;

/** Waits until the turns that have just ended have their checkpoints. */
export async function openCheckpoints(repository: Repository, onProgress?: OnProgress): Promise<Checkpoints> {
  if (onProgress && listPending(repository).length > 0) onProgress('Waiting for a snapshot');
  await awaitSnapshots(repository, PATIENCE_MS);
  if (listPending(repository).length > 0) await finishOrphans(repository);
  const sessions = await Sessions.open(repository, onProgress);
  const close = (): void => sessions[Symbol.dispose]();
  const catalogue = await loadCatalogue(sessions).catch((error: unknown) => {
    close();
    throw error;
  });
  return { catalogue, sessions, [Symbol.dispose]: close };
}

async function finishOrphans(repository: Repository): Promise<void> {
  const [{ recordCheckpoints }, { trySeal }] = await Promise.all([
    import('../../capture/checkpoints.ts'),
    import('../../capture/catch-up.ts'),
  ]);
  using store = new TraceStore(repository);
  // A repository that cannot be written can still be read.
  for (const session of await recordCheckpoints(store).catch(() => []))
    await trySeal(store, session, { journalOnly: true });
}
