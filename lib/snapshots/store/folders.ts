import { relative } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import { localPath } from '../../store/local.ts';
import { withLock } from '../../store/lock.ts';

const PATIENCE_MS = 60_000;

/** A path in the snapshot store. No git object or ref leads here, so no push can reach it. */
export function snapshotsPath(repository: Repository, ...parts: string[]): string {
  return localPath(repository, 'snapshots', ...parts);
}

export function sessionFolder(repository: Repository, session: SessionKey): string {
  return snapshotsPath(repository, 'sessions', stemOf(session));
}

/** Tells the worktrees of a repository apart, and stays the same when one is moved. */
export function worktreeIdOf({ gitDir, commonDir }: Repository): string {
  return encodeURIComponent(relative(commonDir, gitDir)) || 'main';
}

/** Runs `work` while no other libra changes the snapshot store. */
export function withSnapshotsLock<Result>(repository: Repository, work: () => Promise<Result>): Promise<Result> {
  return withLock(localPath(repository, 'locks', 'snapshots'), work, PATIENCE_MS);
}
