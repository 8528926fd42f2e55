import { LibraError } from '../model/errors.ts';
import type { SessionHandle, Sessions } from '../sessions/sessions.ts';
import { compareText, mapConcurrently } from '../support/collections.ts';
import { catalogueOf, checkpointsIn } from './catalogue.ts';
import { savedCheckpoint, type Checkpoint } from './checkpoint.ts';
import { localIds, savedStates } from './store/records.ts';

export interface ListedCheckpoint extends Checkpoint {
  /** Its snapshots are in this clone. */
  readonly rewindable: boolean;
}

export interface CheckpointList {
  readonly checkpoints: ListedCheckpoint[];
  /** How many there are, whatever the limit. */
  readonly total: number;
}

const BATCH = 8;

/** The newest first. */
export async function listCheckpoints(
  sessions: Sessions,
  filter: { session?: string; limit?: number },
): Promise<CheckpointList> {
  const { session, limit = Infinity } = filter;
  if (session !== undefined) {
    const checkpoints = newestFirst(await listedIn(sessions, sessions.resolve(session)));
    return { checkpoints: checkpoints.slice(0, limit), total: checkpoints.length };
  }
  const lines = await catalogueOf(sessions);
  const holders = sessions.handles
    .map((handle, index) => ({ handle, line: lines[index] ?? '' }))
    .filter(({ line }) => line !== '')
    .sort((a, b) => compareText(b.line, a.line));
  const saved = savedStates(sessions.store.repository).map((state) => ({
    ...savedCheckpoint(state),
    rewindable: true,
  }));
  const checkpoints = [...saved];
  for (let next = 0; next < holders.length; next += BATCH) {
    const batch = holders.slice(next, next + BATCH);
    // A line starts with its session's latest time.
    if (checkpoints.length >= limit && (newestFirst(checkpoints)[limit - 1]?.at ?? '') > (batch[0]?.line ?? '')) break;
    for (const listed of await mapConcurrently(batch, BATCH, ({ handle }) => listedOrSkipped(sessions, handle)))
      checkpoints.push(...listed);
  }
  const total = holders.reduce((sum, { line }) => sum + countSpaces(line), saved.length);
  return { checkpoints: newestFirst(checkpoints).slice(0, limit), total };
}

async function listedIn(sessions: Sessions, handle: SessionHandle): Promise<ListedCheckpoint[]> {
  const local = new Set(localIds(sessions.store.repository, handle));
  return (await checkpointsIn(sessions, handle)).map((checkpoint) => ({
    ...checkpoint,
    rewindable: local.has(checkpoint.id),
  }));
}

/** One damaged session never hides the others. */
function listedOrSkipped(sessions: Sessions, handle: SessionHandle): Promise<ListedCheckpoint[]> {
  return listedIn(sessions, handle).catch((error: unknown) => {
    if (!(error instanceof LibraError)) throw error;
    sessions.problems.push(error.message);
    return [];
  });
}

function newestFirst(checkpoints: ListedCheckpoint[]): ListedCheckpoint[] {
  return checkpoints.sort((a, b) => compareText(b.at, a.at));
}

function countSpaces(line: string): number {
  let count = 0;
  for (let at = line.indexOf(' '); at >= 0; at = line.indexOf(' ', at + 1)) count++;
  return count;
}
