import { localPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { userPath } from '../settings/user.ts';
import { uniqueBy } from '../support/collections.ts';
import { listFolder, writePrivate } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { sessionOfStem, stemOf } from './layout.ts';
import { hasSealed } from './sealed.ts';

// A mark is an empty file, so that two commands cannot lose one. It is kept in the clone, and also for the user, since
// one session may be recorded in several repositories.

/** The sessions that were marked private in this clone, and those that it has recorded and were marked in another. */
export function listPrivate(repository: Repository): SessionKey[] {
  const markedIn = (folder: string): SessionKey[] => listFolder(folder).flatMap((stem) => sessionOfStem(stem) ?? []);
  const recorded = markedIn(userPath(repository.env, 'private')).filter((session) => hasSealed(repository, session));
  return uniqueBy([...markedIn(localPath(repository, 'private')), ...recorded], stemOf);
}

export function markPrivate(repository: Repository, session: SessionKey, isPrivate: boolean): void {
  const mark = (path: string): void => (isPrivate ? writePrivate(path, '') : removeFile(path));
  mark(localPath(repository, 'private', stemOf(session)));
  // Where the home folder cannot be written to, the clone's mark must still work.
  unlessSystemError(() => mark(userPath(repository.env, 'private', stemOf(session))));
}
