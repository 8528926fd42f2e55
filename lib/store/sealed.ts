import { existsSync, statSync } from 'node:fs';
import { localPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { listFolder } from '../support/files.ts';
import { stemOf } from './layout.ts';

// Each seal writes the session's progress file, so its presence and its time tell what this clone recorded, and when.

export function progressPath(repository: Repository, session: SessionKey): string {
  return localPath(repository, 'progress', stemOf(session));
}

/** False for a session that was only pulled, or was forgotten. */
export function hasSealed(repository: Repository, session: SessionKey): boolean {
  return existsSync(progressPath(repository, session));
}

/** In milliseconds; undefined unless `hasSealed`. */
export function lastSealedAt(repository: Repository, session: SessionKey): number | undefined {
  return statSync(progressPath(repository, session), { throwIfNoEntry: false })?.mtimeMs;
}

export function sealedStems(repository: Repository): string[] {
  return listFolder(localPath(repository, 'progress'));
}
