import { existsSync, rmSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import { listFolder } from '../support/files.ts';
import { finish, listPending } from './pending.ts';
import { sessionFolder, storePath, withStoreLock } from './store/folders.ts';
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
  if (requests.length === 0 && !existsSync(storePath(repository))) return;
  await withStoreLock(repository, async () => {
    requests.forEach(finish);
    const saved = listFolder(storePath(repository, 'saved')).filter((name) => stems.has(name.split('.')[0] ?? ''));
    const paths = [
      ...keys.map((session) => sessionFolder(repository, session)).filter((folder) => existsSync(folder)),
      ...saved.map((name) => storePath(repository, 'saved', name)),
    ];
    if (paths.length === 0) return;
    // The latest reading of a work tree may be this session's.
    for (const path of [...paths, storePath(repository, 'seen')]) rmSync(path, { recursive: true, force: true });
    sweep(repository);
  });
}
