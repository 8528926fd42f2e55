import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import type { PendingRequest } from './pending.ts';
import { snapshotAt, type Scans } from './scan/snapshot-at.ts';
import { worktreeIdOf } from './store/folders.ts';
import { checkpointId, type SnapshotStore } from './store/snapshot-store.ts';
import type { StoredSnapshot } from './store/records.ts';
import { toStored } from './store/tree-store.ts';

/** A turn that began longer ago than this and never ended is taken to have been killed. */
const LONGEST_TURN_MS = 3 * 3_600_000;

/** Whether a request still calls for a snapshot. */
export function needsSnapshot(store: SnapshotStore, { session, moment, at }: PendingRequest): boolean {
  const state = store.turn(session);
  // The request has been answered already, unless the state's time is in the future because the clock was set back.
  if (state && state.at >= at && Date.parse(state.at) <= Date.now() + 1000) return false;
  if (moment === 'session-end') return state?.open !== undefined;
  // A compaction fires `session-start` in the middle of a turn, which must not end that turn.
  return moment === 'prompt' || moment === 'stop' || !state?.open;
}

/**
 * Ends the session's open turn as a checkpoint, and opens the next. A prompt that finds a turn open was typed in the
 * middle of it or after an interrupt, and ends it like a stop.
 */
export async function advanceTurn(store: SnapshotStore, request: PendingRequest, scans: Scans): Promise<void> {
  const { session, moment, at, cutoff, workTree } = request;
  const worktreeId = worktreeIdOf(store.repository);
  const known = store.turn(session);
  const state = known?.place === worktreeId ? known : undefined;
  const snapshot = async (since?: number): Promise<StoredSnapshot> =>
    toStored(await snapshotAt(store.repository, scans, cutoff, since));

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
  const opens = moment === 'prompt' || moment === 'notice';
  if (opens || !latest) latest = await snapshot();
  const ended = state?.open || moment === 'stop' ? at : state?.ended;
  store.saveTurn(session, { at, place: worktreeId, latest, ended, open: opens ? { cutoff } : undefined });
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
  if (state?.place !== worktreeIdOf(store.repository)) return false;
  return (state.open !== undefined && state.at < at) || (state.ended ?? '') > startedAt;
}
