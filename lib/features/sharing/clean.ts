import { listSessions } from '../../sessions/list.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { refOf, stemOf } from '../../store/layout.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { markCleaned } from '../../store/cleaned.ts';
import { dropLocalState } from './erase.ts';
import { keepCopiesPrivate, privacyMarker, type Marked } from './private.ts';
import { heldAnywhere } from '../../store/shared.ts';
import { moveRefs } from '../../git/refs.ts';

export interface OldSession extends Marked<SessionRef> {
  readonly title: string;
  readonly last_event_at: string;
  /** No remote is known to hold the session as it is here. */
  readonly only_copy: boolean;
}

/** The sessions whose last event is before `cutoff`, oldest first. Tombstones stay: they keep sessions forgotten. */
export async function planClean(sessions: Sessions, cutoff: string): Promise<OldSession[]> {
  const pushed = heldAnywhere(sessions.store.repository);
  const marked = await privacyMarker(sessions);
  return (await listSessions(sessions)).sessions.toReversed().flatMap(({ id, agent, title, last_event_at }) => {
    const { commit, unsealed } = sessions.listing.all.get(stemOf({ agent, id })) ?? {};
    if (last_event_at >= cutoff || commit === undefined || unsealed) return [];
    return marked({ id, agent, commit, title, last_event_at, only_copy: !pushed({ agent, id }).includes(commit) });
  });
}

/** Removes the sessions from this clone alone. One that has gone on since it was listed stays. Gives those removed. */
export async function clean<Session extends SessionRef>(
  store: TraceStore,
  old: readonly Session[],
): Promise<Session[]> {
  const { repository } = store;
  const commits = new Map((await store.refs()).map((ref): [string, string] => [stemOf(ref), ref.commit]));
  const still = old.filter((session) => commits.get(stemOf(session)) === session.commit);
  await keepCopiesPrivate(repository, still);
  markCleaned(repository, still, true);
  await moveRefs(
    repository,
    still.map((session) => ({ ref: refOf(session), from: session.commit, to: undefined })),
  );
  await dropLocalState(repository, still);
  return still;
}
