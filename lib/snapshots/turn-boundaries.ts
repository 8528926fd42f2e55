import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import { HOUR_MS } from '../support/durations.ts';
import type { PendingRequest } from './pending.ts';
import { snapshotAt, type Scans } from './scan/snapshot-at.ts';
import { isOfWorktree, worktreeIdOf } from './store/folders.ts';
import { logMoment } from './store/moments.ts';
import { checkpointId, type SnapshotStore } from './store/snapshot-store.ts';
import type { StoredSnapshot } from './store/records.ts';

/** A turn that began longer ago than this and never ended is taken to have been killed. */
const LONGEST_TURN_MS = 3 * HOUR_MS;

/** Whether a request still calls for a snapshot. */
export function needsSnapshot(store: SnapshotStore, { session, moment, at }: PendingRequest): boolean {
  const state = store.turn(session);
  // The request has been answered already, unless the state's time is in the future because the clock was set back.
  if (state && state.at >= at && Date.parse(state.at) <= Date.now() + 1000) return false;
  if (moment === 'session-end') return state?.open !== undefined;
  const isOpenHere = state?.open && isOfWorktree(store.repository, state);
  if (moment === 'enter') return state?.open !== undefined && !isOpenHere;
  // A compaction fires `session-start` in the middle of a turn, which must not end that turn.
  return moment === 'prompt' || moment === 'stop' || !isOpenHere;
}

/** When a turn ends in the worktree that the agent has left, given the time of its first hook in the next. */
export function leftAt(at: string): string {
  return new Date(Date.parse(at) - 1).toISOString();
}

/**
 * Ends the session's open turn as a checkpoint, and opens the next. A prompt that finds a turn open was typed in the
 * middle of it or after an interrupt, and ends it like a stop.
 */
export async function advanceTurn(store: SnapshotStore, request: PendingRequest, scans: Scans): Promise<void> {
  const { session, moment, at, cutoff, workTree } = request;
  const worktreeId = worktreeIdOf(store.repository);
  const known = store.turn(session);
  const state = known && isOfWorktree(store.repository, known) ? known : undefined;
  const snapshot = async (since?: number): Promise<StoredSnapshot> =>
    store.trees.save(await snapshotAt(store.repository, scans, cutoff, since));

  let latest;
  if (state?.open || moment === 'stop') {
    const started_at = state?.at ?? at;
    latest = await snapshot(state?.open?.cutoff ?? Date.parse(started_at));
    store.saveCheckpoint({
      id: checkpointId(session, at),
      session,
      place: worktreeId,
      workTree,
      started_at,
      at,
      before: state?.latest,
      after: latest,
      unprompted: !state?.open,
      unstopped: moment !== 'stop',
      overlapped: store.sessions().some((other) => overlaps(store, other, request, started_at)),
    });
  }
  const opens = moment === 'prompt' || moment === 'notice' || moment === 'enter';
  if (opens || !latest) latest = await snapshot();
  const ended = state?.open || moment === 'stop' ? at : state?.ended;
  store.saveTurn(session, { at, place: worktreeId, latest, ended, open: opens ? { cutoff } : undefined });
  logMoment(store.repository, checkpointId(session, at));
}

/** Whether `other` had a turn in this work tree between `startedAt` and the request. */
function overlaps(
  store: SnapshotStore,
  other: SessionKey,
  { session, at }: PendingRequest,
  startedAt: string,
): boolean {
  if (stemOf(other) === stemOf(session) || store.turnSavedAt(other) < Date.parse(startedAt) - LONGEST_TURN_MS)
    return false;
  const state = store.turn(other);
  if (!state || !isOfWorktree(store.repository, state)) return false;
  return (state.open !== undefined && state.at < at) || (state.ended ?? '') > startedAt;
}
