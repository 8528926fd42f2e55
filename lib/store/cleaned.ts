import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { sessionOfStem, stemOf } from './layout.ts';
import { readText, writePrivate } from '../support/files.ts';
import { localPath } from '../git/local.ts';

const pathOf = (repository: Repository): string => localPath(repository, 'cleaned');
const readStems = (repository: Repository): Set<string> => new Set(listCleaned(repository).map(stemOf));

/** Makes a test for the sessions that `clean` removed. They come back only if asked for by id, or if they get new events. */
export function cleanedIn(repository: Repository): (session: SessionKey) => boolean {
  const stems = readStems(repository);
  return (session) => stems.has(stemOf(session));
}

/** The file has one stem a line. Any other line is ignored. */
export function listCleaned(repository: Repository): SessionKey[] {
  return (readText(pathOf(repository)) ?? '').split('\n').flatMap((stem) => sessionOfStem(stem) ?? []);
}

export function markCleaned(repository: Repository, sessions: readonly SessionKey[], isCleaned: boolean): void {
  const stems = readStems(repository);
  const { size } = stems;
  for (const session of sessions) stems[isCleaned ? 'add' : 'delete'](stemOf(session));
  if (stems.size !== size) writePrivate(pathOf(repository), [...stems].join('\n'));
}
