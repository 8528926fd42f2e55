import { readProgress } from '../../capture/progress.ts';
import { isTombstone } from '../../model/summary.ts';
import { stemOf } from '../../store/layout.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { findForksOfForgotten } from './forgotten-forks.ts';
import { isSkipped, skip, unlessDamaged, type Skipped } from './outcome.ts';
import type { PrivateSession, PrivateSessions } from './private.ts';
import type { RemoteTips } from './remote/tips.ts';
import type { RefComparison } from './remote/comparison.ts';
import { countUnpushed } from './unpushed.ts';

/** A session that differs from the remote's. */
export interface PushCandidate {
  readonly ours: SessionRef;
  readonly theirs?: SessionRef;
  readonly needsFetch: boolean;
}

/** Which sessions a push is about, by stem. */
export interface PushScope {
  /** Undefined for all. */
  readonly chosen?: ReadonlySet<string>;
  /** Those of them that the user gave by id. */
  readonly named?: ReadonlySet<string>;
  readonly withheld: PrivateSessions;
}

const ONLY_IF_NAMED = 'such a session goes only if you name it';

/**
 * Picks the sessions that a push must prepare, and reads nothing of those that are alike on both sides.
 * Forgetting and scrubbing reach the remote with any push, also one of other sessions, and also for a private session.
 */
export async function selectForPush(
  store: TraceStore,
  tips: RemoteTips,
  refs: RefComparison,
  { chosen, named, withheld }: PushScope,
): Promise<{ due: PushCandidate[]; skipped: Skipped[] }> {
  const fresh: SessionRef[] = [];
  const kept: PrivateSession[] = [];
  const differing: [ours: SessionRef, theirs: SessionRef, isChosen: boolean][] = [];
  for (const [stem, ours] of refs.ours) {
    const [theirs, isAsked, asPrivate] = [refs.theirs.get(stem), chosen?.has(stem) ?? true, withheld.get(stem)];
    const isChosen = isAsked && !asPrivate;
    if (isAsked && asPrivate && !tips.has(ours) && !(await store.isForgotten(ours))) kept.push(asPrivate);
    if (theirs) differing.push([ours, theirs, isChosen]);
    else if (isChosen) fresh.push(ours);
  }
  const outcomes = await mapConcurrently(differing, 64, ([ours, theirs, isChosen]) => {
    // A damaged session stays selected, so that `prepare` meets the fault and reports it.
    const asItIs = isChosen ? { ours, theirs, needsFetch: false } : undefined;
    return selectDiffering(store, tips, ours, theirs, { isChosen, isPrivate: withheld.has(stemOf(ours)) }).catch(
      (error: unknown) => unlessDamaged(error) ?? asItIs,
    );
  });
  const all = [...(await selectFresh(store, tips, fresh, named)), ...outcomes];
  const due = all.filter((outcome): outcome is PushCandidate => outcome !== undefined && !isSkipped(outcome));
  const skipped = all.filter(isSkipped);
  const settled = new Set([...due.map(({ ours }) => ours), ...skipped].map(stemOf));
  const staying = kept.filter((session) => !settled.has(stemOf(session))).map(skipPrivate);
  return { due, skipped: [...skipped, ...staying] };
}

function skipPrivate(session: PrivateSession): Skipped {
  const { id, marked } = session;
  const reason = id === marked ? 'private' : `a fork or continuation of the private session ${marked}`;
  return skip(session, 'private', `${reason}; \`libra session private ID --off\` lets it go`);
}

/**
 * Of the sessions that the remote lacks, two kinds go only if they are named: a teammate's, who chose where to share it,
 * and a fork of a forgotten one, which would bring its text back.
 */
async function selectFresh(
  store: TraceStore,
  tips: RemoteTips,
  fresh: readonly SessionRef[],
  named: PushScope['named'],
): Promise<(PushCandidate | Skipped)[]> {
  if (fresh.length === 0) return [];
  const [isFromElsewhere, originals] = [tips.heldOnlyElsewhere(), await findForksOfForgotten(store.repository)];
  return mapConcurrently(fresh, 64, async (ours) => {
    const [candidate, original] = [{ ours, needsFetch: false }, originals.get(stemOf(ours))];
    if (named?.has(stemOf(ours))) return candidate;
    if (original) return skip(ours, 'forgotten-fork', `a fork of the forgotten session ${original}; ${ONLY_IF_NAMED}`);
    const isPulled = isFromElsewhere(ours) && (await isTeammates(store, ours));
    return isPulled ? skip(ours, 'pulled', `pulled from another remote; ${ONLY_IF_NAMED}`) : candidate;
  });
}

/** Whether the session was never sealed here, or someone else began it. A tombstone holds nothing of anyone's. */
async function isTeammates(store: TraceStore, session: SessionRef): Promise<boolean> {
  const [summary, identity] = await Promise.all([store.summary(session).catch(unlessDamaged), store.identity()]);
  if (summary && isTombstone(summary)) return false;
  const isByAnother = summary?.author && identity && !summary.author.endsWith(`<${identity.email}>`);
  return isByAnother || !readProgress(store.repository, session);
}

async function selectDiffering(
  store: TraceStore,
  tips: RemoteTips,
  ours: SessionRef,
  theirs: SessionRef,
  { isChosen, isPrivate }: { isChosen: boolean; isPrivate: boolean },
): Promise<PushCandidate | Skipped | undefined> {
  const summary = await store.summary(ours);
  // What a new tombstone replaces is never fetched: that would bring the text back to this disk.
  if (isTombstone(summary)) return { ours, theirs, needsFetch: tips.has(ours) };
  const isScrubbed = summary.generation > 1;
  const isKnown = tips.has(theirs) && (await store.checker.read(theirs.commit)) !== undefined;
  if (isChosen) {
    const isOnlyBehind = tips.has(ours) && !isScrubbed && !(await store.checker.read(theirs.commit));
    return isOnlyBehind ? undefined : { ours, theirs, needsFetch: !isKnown };
  }
  if (!isScrubbed || tips.has(ours)) return undefined;
  const last = tips.commitOf(ours);
  const before = last === undefined ? undefined : await generationAt(store, { ...ours, commit: last });
  if (before !== undefined && before >= summary.generation) return undefined;
  const unpushed = await countUnpushed(store, await store.manifest(ours), last === undefined ? [] : [last]);
  if (unpushed === 0) return { ours, theirs, needsFetch: !isKnown };
  const stale = 'the remote may still hold its old text';
  return isPrivate
    ? skip(ours, 'scrub-private', `${stale}, and its new events are private; \`libra session forget ID\` erases it`)
    : skip(ours, 'scrub-not-sent', `${stale}; it has new events too, so push it by name`);
}

async function generationAt(store: TraceStore, ref: SessionRef): Promise<number | undefined> {
  return (await store.checker.read(ref.commit)) && (await store.summary(ref)).generation;
}
