import { relative } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import { localPath } from '../../store/local.ts';
import { withLock } from '../../store/lock.ts';

const PATIENCE_MS = 60_000;

/** The private store. No git object or ref leads here, so no push can reach it. */
export function storePath(repository: Repository, ...parts: string[]): string {
  return localPath(repository, 'snapshots', ...parts);
}

export function sessionFolder(repository: Repository, session: SessionKey): string {
  return storePath(repository, 'sessions', stemOf(session));
}

/** A work tree's name, which stays when the work tree is moved. */
export function placeOf({ gitDir, commonDir }: Repository): string {
  return encodeURIComponent(relative(commonDir, gitDir)) || 'main';
}

/** Runs `work` while no other libra changes the private store. */
export function withStoreLock<Result>(repository: Repository, work: () => Promise<Result>): Promise<Result> {
  return withLock(localPath(repository, 'locks', 'snapshots'), work, PATIENCE_MS);
}
