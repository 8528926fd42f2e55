import { existsSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { logFailure } from '../store/failure-log.ts';
import { stemOf } from '../store/layout.ts';
import { removeTree } from '../support/open-files.ts';
import { removeRequest, listPending } from './pending.ts';
import { savedStatePath, sessionFolder, snapshotsPath, withSnapshotsLock } from './store/folders.ts';
import type { SavedState } from './store/records.ts';
import { sweep } from './store/sweep.ts';

/**
 * Removes these sessions' snapshots, and every raw byte that nothing else holds. The states that rewinds saved are a
 * person's own work, and stay. Many sessions in one call cost about as much as one.
 */
export async function dropSnapshots(
  repository: Repository,
  sessions: SessionKey | readonly SessionKey[],
): Promise<void> {
  const keys = [sessions].flat();
  const stems = new Set(keys.map(stemOf));
  const requests = listPending(repository).filter(({ session }) => stems.has(stemOf(session)));
  if (requests.length === 0 && !existsSync(snapshotsPath(repository))) return;
  await withSnapshotsLock(repository, async () => {
    requests.forEach(removeRequest);
    const folders = keys.map((session) => sessionFolder(repository, session)).filter((folder) => existsSync(folder));
    if (folders.length > 0) removeAndSweep(repository, folders);
  });
}

/** The only way that a saved state with a replaced file goes. Call it only for a person who has agreed. */
export function dropSavedStates(repository: Repository, states: readonly SavedState[]): Promise<void> {
  const paths = states.map((state) => savedStatePath(repository, state));
  return withSnapshotsLock(repository, async () => removeAndSweep(repository, paths));
}

/** Removes these records, and then the raw bytes that no record holds. Call it under the lock. */
export function removeAndSweep(repository: Repository, paths: readonly string[]): void {
  // The latest scans of a work tree may name files that nothing else holds.
  for (const path of [...paths, snapshotsPath(repository, 'seen')]) removeTree(path);
  for (const path of sweep(repository)) {
    const message = `${path} is damaged, so older raw files were kept in case it needs them. Delete it to let them go.`;
    logFailure(repository, { agent: '' }, 'forget', new LibraError('damaged-snapshot', message));
  }
}
