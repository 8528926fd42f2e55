import { trySeal } from './catch-up.ts';
import type { SessionKey } from '../model/event.ts';
import { isTombstone } from '../model/summary.ts';
import { timelineOf, type SessionEvent } from '../model/timeline.ts';
import { logFailure } from '../store/failure-log.ts';
import { appendToJournal } from '../store/journal.ts';
import { stemOf } from '../store/layout.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { finish, isOrphan, listPending, type Pending } from '../snapshots/pending.ts';
import { checkpointId, PrivateStore } from '../snapshots/store/private-store.ts';
import { takeSnapshots } from '../snapshots/take.ts';

/**
 * Sees requests through, from the snapshot to the checkpoint in the journal: the one of process `pid`, and those
 * whose own process was killed. It gives the latter's sessions, to be sealed. Failures go to the log.
 */
export async function recordCheckpoints(traces: TraceStore, pid?: number): Promise<SessionKey[]> {
  const { repository } = traces;
  const requests = listPending(repository).filter(
    (request) => request.workTree === repository.workTree && (request.pid === pid || isOrphan(request)),
  );
  for (const request of requests) {
    try {
      await takeSnapshots(repository);
      await publish(traces, request);
    } catch (error) {
      logFailure(repository, request.session, 'checkpoint', error);
    }
    finish(request);
  }
  const orphans = requests.filter((request) => request.pid !== pid);
  return [...new Map(orphans.map(({ session }) => [stemOf(session), session])).values()];
}

async function publish(traces: TraceStore, { session, moment, at, workTree }: Pending): Promise<void> {
  const { repository } = traces;
  const head = await traces.head(session);
  if (head && isTombstone(await traces.summary(head)))
    return (await import('../snapshots/drop.ts')).dropSnapshots(repository, session);
  using store = new PrivateStore(repository);
  const checkpoint = store.checkpoint(session, checkpointId(session, at));
  if (!checkpoint) return;
  const { eventOf } = await import('../snapshots/trace/publish.ts');
  const event = await eventOf(store, checkpoint, () => sealedEvents(traces, session));
  const verb = moment === 'notice' ? 'prompt' : moment;
  if (event) appendToJournal(repository, session, { verb, at, roots: [workTree], transcripts: [] }, [event]);
}

async function sealedEvents(traces: TraceStore, session: SessionKey): Promise<SessionEvent[]> {
  await trySeal(traces, session);
  const head = await traces.head(session);
  return head ? timelineOf((await traces.records(head)).records) : [];
}
