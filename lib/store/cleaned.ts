import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { sessionOfStem, stemOf } from './layout.ts';
import { readText, writePrivate } from '../support/files.ts';
import { localPath } from './local.ts';

const pathOf = (repository: Repository): string => localPath(repository, 'cleaned');
const readStems = (repository: Repository): Set<string> => new Set(readText(pathOf(repository))?.split('\n'));

/** Tells the sessions that `clean` removed from this clone. They come back only when they are asked for or go on. */
export function cleanedIn(repository: Repository): (session: SessionKey) => boolean {
  const stems = readStems(repository);
  return (session) => stems.has(stemOf(session));
}

export function listCleaned(repository: Repository): SessionKey[] {
  return [...readStems(repository)].flatMap((stem) => sessionOfStem(stem) ?? []);
}

export function markCleaned(repository: Repository, sessions: readonly SessionKey[], isCleaned: boolean): void {
  const stems = readStems(repository);
  const { size } = stems;
  for (const session of sessions) stems[isCleaned ? 'add' : 'delete'](stemOf(session));
  if (stems.size !== size) writePrivate(pathOf(repository), [...stems].join('\n'));
}
