import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { AgentTraceEvent } from '../model/event.ts';
import { parseRecords } from '../model/record.ts';
import { Sessions, type SessionHandle } from '../sessions/sessions.ts';
import { readCache, writeCache } from '../store/cache.ts';
import { stemOf } from '../store/layout.ts';
import { TraceStore } from '../store/trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import { checkpointsOf, isCheckpoint, type Checkpoint } from './checkpoint.ts';
import { awaitSnapshots, listPending } from './requests.ts';

/** The first snapshot of a large work tree can take this long. */
const PATIENCE_MS = 30_000;

/** The sessions, once the turns that have just ended have their checkpoints. */
export async function openSettled(repository: Repository): Promise<Sessions> {
  await awaitSnapshots(repository, PATIENCE_MS);
  if (listPending(repository).length > 0) {
    const [{ recordCheckpoints }, { trySeal }] = await Promise.all([
      import('./record.ts'),
      import('../capture/catch-up.ts'),
    ]);
    using store = new TraceStore(repository);
    for (const session of await recordCheckpoints(store).catch(() => []))
      await trySeal(store, session, { journalOnly: true });
  }
  return Sessions.open(repository);
}

/** For each of the sessions: the time of its latest checkpoint and the ids of all, with spaces between; or nothing. */
export function catalogueOf(sessions: Sessions): Promise<string[]> {
  return sessions.derive({
    name: 'checkpoints-1',
    concurrency: 64,
    async compute(handle) {
      const records = (await recordsNamingCheckpoints(sessions.store, handle)).filter(isCheckpoint);
      const latest = records
        .map(({ at }) => at)
        .sort()
        .at(-1);
      return latest === undefined ? '' : [latest, ...new Set(records.map(({ id }) => id))].join(' ');
    },
  });
}

/** Most segments have no checkpoint, and are not worth parsing. */
async function recordsNamingCheckpoints(store: TraceStore, handle: SessionHandle): Promise<AgentTraceEvent[]> {
  const { commit, unsealed = [] } = handle;
  const segments = commit === undefined ? [] : await store.segments({ ...handle, commit });
  const sealed = await mapConcurrently(segments, 4, async (oid) => {
    const content = (await store.objects.read(oid))?.content;
    return content?.includes('"checkpoint"') ? parseRecords(content.toString(), handle).records : [];
  });
  return [...sealed.flat(), ...unsealed.flatMap(({ records }) => records)];
}

/** One session's checkpoints, oldest first. They are cached, since a long session is slow to read. */
export async function checkpointsIn(sessions: Sessions, handle: SessionHandle): Promise<Checkpoint[]> {
  const { repository } = sessions.store;
  const name = join('session-checkpoints-1', stemOf(handle));
  const commit = handle.unsealed ? undefined : handle.commit;
  const cached = commit && readCache(repository, name).get(commit);
  if (cached) return JSON.parse(cached) as Checkpoint[];
  const checkpoints = checkpointsOf((await sessions.tryRead(handle))?.events ?? []);
  if (commit) writeCache(repository, name, new Map([[commit, JSON.stringify(checkpoints)]]));
  return checkpoints;
}
