import { trySeal } from './catch-up.ts';
import { safePrints } from './privacy/prints.ts';
import { findRepository } from '../git/repository.ts';
import type { AgentTraceEvent, RedactedEvent, SessionKey } from '../model/event.ts';
import { isTombstone } from '../model/summary.ts';
import { timelineOf, type SessionEvent } from '../model/timeline.ts';
import { logFailure } from '../store/failure-log.ts';
import { appendToJournal } from '../store/journal.ts';
import { stemOf } from '../store/layout.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { removeRequest, isOrphan, listPending, type PendingRequest } from '../snapshots/pending.ts';
import type { LocalCheckpoint } from '../snapshots/store/records.ts';
import { checkpointId, SnapshotStore } from '../snapshots/store/snapshot-store.ts';
import { takeSnapshots } from '../snapshots/take.ts';
import { leftAt } from '../snapshots/turn-boundaries.ts';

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
      await journalCheckpoints(traces, request);
    } catch (error) {
      logFailure(repository, request.session, 'checkpoint', error);
    }
    removeRequest(request);
  }
  const orphans = requests.filter((request) => request.pid !== pid);
  return [...new Map(orphans.map(({ session }) => [stemOf(session), session])).values()];
}

/** The hook whose run a checkpoint is journalled with. */
const VERBS = { notice: 'prompt', enter: 'tool-use' } as const;

/** A file full of test keys must not crowd out the session's other fingerprints. */
const MAX_PRINTS = 20;

/** A call may have begun before the turn in which it ends, and a transcript may give only rough times. */
const LEAD_MS = 3_600_000;

async function journalCheckpoints(traces: TraceStore, { session, moment, at }: PendingRequest): Promise<void> {
  const { repository } = traces;
  const head = await traces.head(session);
  if (head && isTombstone(await traces.summary(head)))
    return (await import('../snapshots/drop.ts')).dropSnapshots(repository, session);
  const found = new Set<string>();
  const [left, own] = [await eventAt(traces, session, leftAt(at), found), await eventAt(traces, session, at, found)];
  // The worktree that the agent has left is worth a checkpoint only if the turn changed it.
  const events = [left?.files?.length ? left : [], own ?? []].flat();
  const verb = moment === 'notice' || moment === 'enter' ? VERBS[moment] : moment;
  if (events.length === 0) return;
  const secrets = safePrints(session, found).slice(0, MAX_PRINTS);
  appendToJournal(repository, session, { verb, at, roots: [], transcripts: [], secrets }, events);
  // A value that could be guessed is not written down, so only this process can tell a seal of it.
  if (found.size > 0) await trySeal(traces, session, { found });
}

/** The event for the checkpoint that ended at that time, if one did. */
async function eventAt(
  traces: TraceStore,
  session: SessionKey,
  at: string,
  found: Set<string>,
): Promise<RedactedEvent | undefined> {
  const { repository } = traces;
  using here = new SnapshotStore(repository);
  const checkpoint = here.checkpoint(session, checkpointId(session, at));
  if (!checkpoint) return undefined;
  using store = new SnapshotStore(findRepository(checkpoint.workTree, repository.env) ?? repository);
  const { checkpointEventOf } = await import('../snapshots/trace/checkpoint-event.ts');
  return await checkpointEventOf(store, checkpoint, () => sealedEvents(traces, checkpoint), found);
}

/** The events of a checkpoint's time. The rest of the session is not kept, since it may be of any size. */
async function sealedEvents(traces: TraceStore, { session, started_at }: LocalCheckpoint): Promise<SessionEvent[]> {
  await trySeal(traces, session);
  const head = await traces.head(session);
  const since = new Date(Date.parse(started_at) - LEAD_MS).toISOString();
  const recent: AgentTraceEvent[][] = [];
  for (const oid of head ? await traces.segments(head) : [])
    recent.push((await traces.segment(session, oid)).records.filter(({ at }) => at >= since));
  return timelineOf(recent.flat());
}
