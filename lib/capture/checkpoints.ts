import { trySeal } from './catch-up.ts';
import type { SessionKey } from '../model/event.ts';
import { isTombstone } from '../model/summary.ts';
import { timelineOf, type SessionEvent } from '../model/timeline.ts';
import { logFailure } from '../store/failure-log.ts';
import { appendToJournal } from '../store/journal.ts';
import { stemOf } from '../store/layout.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { removeRequest, isOrphan, listPending, type PendingRequest } from '../snapshots/pending.ts';
import { checkpointId, SnapshotStore } from '../snapshots/store/snapshot-store.ts';
import { takeSnapshots } from '../snapshots/take.ts';

/**
 * Takes the snapshot and journals the checkpoint for the request of process `pid`, and for each request whose own
 * process was killed. It gives the sessions of the latter, which still need a seal. Failures go to the log.
 */
export async function recordCheckpoints(traces: TraceStore, pid?: number): Promise<SessionKey[]> {
  const { repository } = traces;
  const requests = listPending(repository).filter(
    (request) => request.workTree === repository.workTree && (request.pid === pid || isOrphan(request)),
  );
  for (const request of requests) {
    try {
      await takeSnapshots(repository);
      await journalCheckpoint(traces, request);
    } catch (error) {
      logFailure(repository, request.session, 'checkpoint', error);
    }
    removeRequest(request);
  }
  const orphans = requests.filter((request) => request.pid !== pid);
  return [...new Map(orphans.map(({ session }) => [stemOf(session), session])).values()];
}

async function journalCheckpoint(traces: TraceStore, { session, moment, at, workTree }: PendingRequest): Promise<void> {
  const { repository } = traces;
  const head = await traces.head(session);
  if (head && isTombstone(await traces.summary(head)))
    return (await import('../snapshots/drop.ts')).dropSnapshots(repository, session);
  using store = new SnapshotStore(repository);
  const checkpoint = store.checkpoint(session, checkpointId(session, at));
  if (!checkpoint) return;
  const { checkpointEventOf } = await import('../snapshots/trace/checkpoint-event.ts');
  const event = await checkpointEventOf(store, checkpoint, () => sealedEvents(traces, session));
  const verb = moment === 'notice' ? 'prompt' : moment;
  if (event) appendToJournal(repository, session, { verb, at, roots: [workTree], transcripts: [] }, [event]);
}

async function sealedEvents(traces: TraceStore, session: SessionKey): Promise<SessionEvent[]> {
  await trySeal(traces, session);
  const head = await traces.head(session);
  return timelineOf((head && (await traces.read(head)))?.records ?? []);
}
