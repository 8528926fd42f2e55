import { isTombstone } from '../../model/summary.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { isSkipped, skip, unlessDamaged, type Skipped } from './outcome.ts';
import type { Held } from './remote/held.ts';
import type { Survey } from './remote/survey.ts';
import { countUnpushed } from './unpushed.ts';
import { readVersion } from './version.ts';

/** A session that differs from the remote's. */
export interface Pair {
  readonly ours: SessionRef;
  readonly theirs?: SessionRef;
  readonly needsFetch: boolean;
}

/**
 * Picks the sessions that a push must look into, and reads nothing of those that are alike on both sides.
 * Forgetting and scrubbing reach the remote with any push, also one of other sessions.
 */
export async function triage(
  store: TraceStore,
  held: Held,
  survey: Survey,
  chosen?: ReadonlySet<string>,
): Promise<{ due: Pair[]; skipped: Skipped[] }> {
  const fresh: Pair[] = [];
  const differing: [ours: SessionRef, theirs: SessionRef, isChosen: boolean][] = [];
  for (const [stem, ours] of survey.ours) {
    const [theirs, isChosen] = [survey.theirs.get(stem), chosen?.has(stem) ?? true];
    if (theirs) differing.push([ours, theirs, isChosen]);
    else if (isChosen) fresh.push({ ours, needsFetch: false });
  }
  const outcomes = await mapConcurrently(differing, 64, ([ours, theirs, isChosen]) => {
    // Preparing a damaged session meets the same fault, and reports it.
    const asItIs = isChosen ? { ours, theirs, needsFetch: false } : undefined;
    return weigh(store, held, ours, theirs, isChosen).catch((error: unknown) => unlessDamaged(error) ?? asItIs);
  });
  const due = outcomes.filter((outcome): outcome is Pair => outcome !== undefined && !isSkipped(outcome));
  return { due: [...fresh, ...due], skipped: outcomes.filter(isSkipped) };
}

async function weigh(
  store: TraceStore,
  held: Held,
  ours: SessionRef,
  theirs: SessionRef,
  isChosen: boolean,
): Promise<Pair | Skipped | undefined> {
  const summary = await store.summary(ours);
  // What a new tombstone replaces is never fetched: that would bring the text back to this disk.
  if (isTombstone(summary)) return { ours, theirs, needsFetch: held.has(ours) };
  const isScrubbed = summary.generation > 1;
  const isKnown = held.has(theirs) && (await store.checker.read(theirs.commit)) !== undefined;
  if (isChosen) {
    const isOnlyBehind = held.has(ours) && !isScrubbed && !(await store.checker.read(theirs.commit));
    return isOnlyBehind ? undefined : { ours, theirs, needsFetch: !isKnown };
  }
  if (!isScrubbed || held.has(ours)) return undefined;
  const last = held.commitOf(ours);
  const before = last === undefined ? undefined : await generationAt(store, { ...ours, commit: last });
  if (before !== undefined && before >= summary.generation) return undefined;
  const unpushed = await countUnpushed(store, await readVersion(store, ours), last === undefined ? [] : [last]);
  if (unpushed === 0) return { ours, theirs, needsFetch: !isKnown };
  return skip(
    ours,
    'scrub-not-sent',
    'the remote may still hold its old text; it has new events too, so push it by name',
  );
}

async function generationAt(store: TraceStore, ref: SessionRef): Promise<number | undefined> {
  return (await store.checker.read(ref.commit)) && (await store.summary(ref)).generation;
}
