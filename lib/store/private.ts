import { localPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { listFolder, writePrivate } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { sessionOfStem, stemOf } from './layout.ts';

/** The sessions that the user has marked private. Each is an empty file, so that two commands cannot lose a mark. */
export function listPrivate(repository: Repository): SessionKey[] {
  return listFolder(localPath(repository, 'private')).flatMap((stem) => sessionOfStem(stem) ?? []);
}

export function markPrivate(repository: Repository, session: SessionKey, isPrivate: boolean): void {
  const path = localPath(repository, 'private', stemOf(session));
  if (isPrivate) writePrivate(path, '');
  else removeFile(path);
}
