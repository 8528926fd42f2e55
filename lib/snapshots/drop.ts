import { existsSync, rmSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { logFailure } from '../store/failure-log.ts';
import { stemOf } from '../store/layout.ts';
import { listFolder } from '../support/files.ts';
import { removeRequest, listPending } from './pending.ts';
import { sessionFolder, snapshotsPath, withSnapshotsLock } from './store/folders.ts';
import { sweep } from './store/sweep.ts';

/**
 * Removes these sessions' snapshots, the states saved by rewinding to them, and every raw byte that no other
 * session's snapshot holds. Many sessions in one call cost about as much as one.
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
    const saved = listFolder(snapshotsPath(repository, 'saved')).filter((name) => stems.has(name.split('.')[0] ?? ''));
    const paths = [
      ...keys.map((session) => sessionFolder(repository, session)).filter((folder) => existsSync(folder)),
      ...saved.map((name) => snapshotsPath(repository, 'saved', name)),
    ];
    if (paths.length === 0) return;
    // The latest scans of a work tree may name files that only these sessions' snapshots hold.
    for (const path of [...paths, snapshotsPath(repository, 'seen')]) rmSync(path, { recursive: true, force: true });
    for (const path of sweep(repository)) {
      const message = `${path} is damaged, so older raw files were kept in case it needs them. Delete it to let them go.`;
      logFailure(repository, { agent: '' }, 'forget', new LibraError('damaged-snapshot', message));
    }
  });
}
