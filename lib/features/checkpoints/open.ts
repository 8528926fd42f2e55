import type { Repository } from '../../git/repository.ts';
import { isSystemError } from '../../model/errors.ts';
import type { OnProgress } from '../../sessions/indexer.ts';
import { Sessions } from '../../sessions/sessions.ts';
import { noteSettings } from '../../settings/remembered.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { awaitSnapshots, listPending } from '../../snapshots/pending.ts';

/** The first snapshot of a large work tree can take this long. */
const PATIENCE_MS = 30_000;

/** The sessions, once the turns that have just ended have their checkpoints. */
export async function openCheckpoints(repository: Repository, onProgress?: OnProgress): Promise<Sessions> {
  // A rewind may take away rules that no hook has seen yet.
  noteSettings(repository);
  if (onProgress && listPending(repository).length > 0) onProgress('Waiting for a snapshot');
  await awaitSnapshots(repository, PATIENCE_MS);
  if (listPending(repository).length > 0) await finishOrphans(repository);
  return Sessions.open(repository, onProgress);
}

async function finishOrphans(repository: Repository): Promise<void> {
  const [{ recordCheckpoints }, { trySeal }] = await Promise.all([
    import('../../capture/checkpoints.ts'),
    import('../../capture/catch-up.ts'),
  ]);
  using store = new TraceStore(repository);
  for (const session of await recordCheckpoints(store).catch(unlessReadOnly))
    await trySeal(store, session, { journalOnly: true });
}

/** A repository that cannot be written can still be read. */
function unlessReadOnly(error: unknown): [] {
  if (isSystemError(error)) return [];
  throw error;
}
