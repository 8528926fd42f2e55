import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { stemOf } from '../../store/layout.ts';
import { localPath } from '../../git/local.ts';
import { withLock } from '../../store/lock.ts';

const PATIENCE_MS = 60_000;

/** A path in the snapshot store. No git object or ref leads here, so no push can reach it. */
export function snapshotsPath(repository: Repository, ...parts: string[]): string {
  return localPath(repository, 'snapshots', ...parts);
}

export function sessionFolder(repository: Repository, session: SessionKey): string {
  return snapshotsPath(repository, 'sessions', stemOf(session));
}

export function savedStatePath(repository: Repository, { session, id }: { session: SessionKey; id: string }): string {
  return snapshotsPath(repository, 'saved', `${stemOf(session)}.${id}`);
}

/**
 * Tells the worktrees of a repository apart, and stays the same when one is moved. git gives a new worktree the name
 * of a removed one, so the id also has the time when git added it.
 */
export function worktreeIdOf({ gitDir, commonDir }: Repository): string {
  const name = encodeURIComponent(relative(commonDir, gitDir));
  if (name === '') return 'main';
  return `${name}@${Math.floor(statSync(join(gitDir, 'commondir')).mtimeMs)}`;
}

/** Whether a record is of this worktree. Those of release 0.1 have only its name, and must not be older than it. */
export function isOfWorktree(repository: Repository, { place, at }: { place: string; at: string }): boolean {
  const id = worktreeIdOf(repository);
  const [name, addedAt] = id.split('@');
  return place === id || (place === name && Number(addedAt) <= Date.parse(at));
}

/** Runs `work` while no other libra changes the snapshot store. */
export function withSnapshotsLock<Result>(repository: Repository, work: () => Promise<Result>): Promise<Result> {
  return withLock(localPath(repository, 'locks', 'snapshots'), work, PATIENCE_MS);
}
