import { join } from 'node:path';
import { LibraError } from '../../model/errors.ts';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { readCache, writeCache } from '../../store/cache.ts';
import { stemOf } from '../../store/layout.ts';
import { compareText } from '../../support/collections.ts';
import { countCheckpoints, holdersIn } from './catalogue.ts';
import { checkpointsOf, savedCheckpoint, type Checkpoint } from './checkpoint.ts';
import type { Checkpoints } from './open.ts';
import { localIds, savedStates } from '../../snapshots/store/records.ts';

export interface ListedCheckpoint extends Checkpoint {
  /** Its snapshots are in this clone. */
  readonly rewindable: boolean;
}

export interface CheckpointList {
  readonly checkpoints: ListedCheckpoint[];
  /** How many there are, whatever the limit. */
  readonly total: number;
  readonly problems: string[];
}

/** The newest first. */
export async function listCheckpoints(
  { sessions, catalogue }: Checkpoints,
  filter: { session?: string; limit?: number },
): Promise<CheckpointList> {
  const { session, limit = Infinity } = filter;
  if (session !== undefined) {
    const checkpoints = newestFirst(await listedIn(sessions, sessions.resolve(session)));
    return { checkpoints: checkpoints.slice(0, limit), total: checkpoints.length, problems: [] };
  }
  const checkpoints = savedStates(sessions.store.repository).map((state) => ({
    ...savedCheckpoint(state),
    rewindable: true,
  }));
  const total = checkpoints.length + countCheckpoints(catalogue);
  const problems = [...sessions.problems];
  for (const holder of holdersIn(catalogue)) {
    if (checkpoints.length >= limit && (newestFirst(checkpoints)[limit - 1]?.at ?? '') >= holder.at) break;
    try {
      checkpoints.push(...(await listedIn(sessions, holder.session)));
    } catch (error) {
      if (!(error instanceof LibraError)) throw error;
      problems.push(error.message);
    }
  }
  return { checkpoints: newestFirst(checkpoints).slice(0, limit), total, problems };
}

async function listedIn(sessions: Sessions, handle: SessionHandle): Promise<ListedCheckpoint[]> {
  const local = new Set(localIds(sessions.store.repository, handle));
  return (await checkpointsIn(sessions, handle)).map((checkpoint) => ({
    ...checkpoint,
    rewindable: local.has(checkpoint.id),
  }));
}

/** They are cached, since a long session is slow to read. */
async function checkpointsIn(sessions: Sessions, handle: SessionHandle): Promise<Checkpoint[]> {
  const { repository } = sessions.store;
  const name = join('session-checkpoints-1', stemOf(handle));
  const commit = handle.unsealed ? undefined : handle.commit;
  const cached = commit && readCache(repository, name).get(commit);
  if (cached) return JSON.parse(cached) as Checkpoint[];
  const checkpoints = checkpointsOf((await sessions.tryRead(handle))?.events ?? []);
  if (commit) writeCache(repository, name, new Map([[commit, JSON.stringify(checkpoints)]]));
  return checkpoints;
}

function newestFirst(checkpoints: ListedCheckpoint[]): ListedCheckpoint[] {
  return checkpoints.sort((a, b) => compareText(b.at, a.at));
}
