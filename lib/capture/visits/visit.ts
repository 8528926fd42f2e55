/** A session visits a repository if it was started elsewhere and changes it. Only the turns that do are stored there. */
import { existsSync } from 'node:fs';
import { localPath } from '../../git/local.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import { readText, writePrivate } from '../../support/files.ts';

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'visits', stemOf(session));

/** This must come before anything else of the session is written here, or a hook would take this for its home. */
export function noteVisit(repository: Repository, session: SessionKey, startedIn: string): void {
  if (!isVisiting(repository, session)) writePrivate(pathOf(repository, session), startedIn);
}

export function isVisiting(repository: Repository, session: SessionKey): boolean {
  return existsSync(pathOf(repository, session));
}

/** Where the session was started, if it visits this repository. */
export function visitedFrom(repository: Repository, session: SessionKey): string | undefined {
  return isVisiting(repository, session) ? readText(pathOf(repository, session)) : undefined;
}
