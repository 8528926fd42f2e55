import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import type { Pending } from './pending.ts';
import { asOf, type Evidence } from './scan/as-of.ts';
import type { Snapshot } from './scan/snapshot.ts';
import { placeOf } from './store/folders.ts';
import { checkpointId, type PrivateStore } from './store/private-store.ts';
import { stored, type Stored } from './store/trees.ts';

/** A turn that began longer ago than this and never ended was cut off, and is no longer at work. */
const LONGEST_TURN_MS = 3 * 3_600_000;

/** Whether a request still calls for a snapshot. */
export function isWanted(store: PrivateStore, { session, moment, at }: Pending): boolean {
  const state = store.turn(session);
  // A later time than the present means that the clock was set back.
  if (state && state.at >= at && Date.parse(state.at) <= Date.now() + 1000) return false;
  if (moment === 'session-end') return state?.open !== undefined;
  // A compaction starts the session again in the middle of a turn.
  return moment === 'prompt' || moment === 'stop' || !state?.open;
}

/**
 * Ends the session's open turn as a checkpoint, and opens the next. A prompt that finds a turn open was typed in the
 * middle of it or after an interrupt, and ends it like a stop.
 */
export async function serve(store: PrivateStore, request: Pending, evidence: Evidence): Promise<void> {
  const { session, moment, at, cutoff, workTree } = request;
  const place = placeOf(store.repository);
  const known = store.turn(session);
  const state = known?.place === place ? known : undefined;
  const snapshot = async (since?: number): Promise<Stored<Snapshot>> =>
    stored(await asOf(store.repository, evidence, cutoff, since));

  let latest;
  if (state?.open || moment === 'stop') {
    const started_at = state?.at ?? at;
    latest = await snapshot(state?.open?.cutoff ?? Date.parse(started_at));
    store.saveCheckpoint({
      id: checkpointId(session, at),
      session,
      place,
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
  store.saveTurn(session, { at, place, latest, ended, open: opens ? { cutoff } : undefined });
}

function overlaps(store: PrivateStore, other: SessionKey, { session, at }: Pending, startedAt: string): boolean {
  if (stemOf(other) === stemOf(session) || store.turnSavedAt(other) < Date.parse(startedAt) - LONGEST_TURN_MS)
    return false;
  const state = store.turn(other);
  if (state?.place !== placeOf(store.repository)) return false;
  return (state.open !== undefined && state.at < at) || (state.ended ?? '') > startedAt;
}
