import { isHooked, readProgress } from '../../capture/progress.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { isTombstone } from '../../model/summary.ts';
import { redactorFor } from '../../redact/repository.ts';
import { stemOf } from '../../store/layout.ts';
import { sealedStems } from '../../store/sealed.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { unlessDamaged } from './outcome.ts';
import type { RefComparison } from './remote/comparison.ts';
import { sessionsIn } from './remote/listing.ts';
import type { PushCandidate } from './select.ts';

export interface OutgoingSession extends SessionKey {
  readonly title: string;
  /** It came from the agent's own history, and so may be from before anyone meant it to be recorded. */
  readonly imported: boolean;
}

/** What the first push to an address would send there. */
export interface FirstPush {
  readonly remote: string;
  readonly url: string;
  readonly sessions: readonly OutgoingSession[];
}

/** Whether the remote holds any session that this clone recorded or imported. Having pulled from it is not enough. */
export function hasPushedTo(repository: Repository, { common, theirs }: RefComparison): boolean {
  const own = new Set(sealedStems(repository));
  return [...theirs.values(), ...sessionsIn(common).values()].some((session) => own.has(stemOf(session)));
}

/** The sessions that have text to send. */
export async function describeOutgoing(store: TraceStore, due: readonly PushCandidate[]): Promise<OutgoingSession[]> {
  const redactor = redactorFor(store.repository.workTree, store.repository.env);
  const described = await mapConcurrently(due, 64, async ({ ours }) => {
    const summary = await store.summary(ours).catch(unlessDamaged);
    if (!summary || isTombstone(summary)) return [];
    const progress = readProgress(store.repository, ours);
    const imported = progress !== undefined && !isHooked(progress);
    return { id: ours.id, agent: ours.agent, title: redactor.text(summary.title), imported };
  });
  return described.flat();
}
