import { trySeal } from '../../../capture/catch-up.ts';
import type { Checkpoint } from '../../../model/checkpoint.ts';
import { FORMAT_VERSION, type SessionKey } from '../../../model/event.ts';
import { isTombstone } from '../../../model/summary.ts';
import { createRedactor } from '../../../redact/redactor.ts';
import { logUndone } from '../../../snapshots/store/moments.ts';
import type { LocalCheckpoint } from '../../../snapshots/store/records.ts';
import { logFailure } from '../../../store/failure-log.ts';
import { appendOwnRecord } from '../../../store/journal.ts';
import type { TraceStore } from '../../../store/trace-store.ts';
import { groupBy } from '../../../support/collections.ts';
import { someOf } from '../../../text/wording.ts';
import type { Outcome } from './carry-out.ts';

export interface RewindRecord {
  readonly reason: 'rewind' | 'revert';
  readonly checkpoint: LocalCheckpoint;
  readonly outcome: Outcome;
  /** The turns whose changes are wholly gone now, and the undone turns whose changes are wholly back. */
  readonly undoes: readonly Checkpoint[];
  readonly redoes: readonly Checkpoint[];
  /** What was done, in a sentence. `turn` is the checkpoint's turn, for its own session only. */
  readonly describe: (turn: number | undefined) => string;
}

const MOST_FILES = 20;
const SEAL_PATIENCE_MS = 2000;

/**
 * Tells each session that a rewind has touched. `all` are the turns of every session.
 * It never throws: the files have changed, and the user must be told how to undo that.
 */
export async function recordRewind(store: TraceStore, all: readonly Checkpoint[], record: RewindRecord): Promise<void> {
  const { checkpoint, outcome, undoes, redoes } = record;
  if (!outcome.applied) return;
  try {
    logUndone(store.repository, idsOf(undoes), idsOf(redoes));
    const touched = [...undoes, ...redoes].map(({ session_id }) => session_id);
    if (outcome.changes.length > 0) touched.push(checkpoint.session.id);
    const turns = all.filter(({ session_id }) => touched.includes(session_id));
    for (const own of groupBy(turns, ({ agent, session_id }) => `${agent}/${session_id}`).values())
      await tellSession(store, own, record);
  } catch (error) {
    logFailure(store.repository, checkpoint.session, record.reason, error);
  }
}

async function tellSession(store: TraceStore, own: readonly Checkpoint[], record: RewindRecord): Promise<void> {
  const [first] = own;
  if (!first) return;
  const session = { agent: first.agent, id: first.session_id };
  const [undoes = [], redoes = []] = [record.undoes, record.redoes].map((some) =>
    own.filter((one) => some.includes(one)),
  );
  // The names of a person's own files stay out of the trace.
  const named = new Set(own.flatMap(({ files }) => files));
  const files = record.outcome.changes.map(({ path }) => path).filter((path) => named.has(path));
  const sentences = [
    record.describe(own.find(({ id }) => id === record.checkpoint.id)?.turn),
    undoes.length > 0 && `The changes of ${turnsIn(undoes)} are undone.`,
    redoes.length > 0 && `The changes of ${turnsIn(redoes)} are back.`,
    files.length > 0 && `This changed ${someOf(files, MOST_FILES)}.`,
  ];
  // The built-in rules are enough here, as the seal applies the repository's own.
  const event = createRedactor().event({
    v: FORMAT_VERSION,
    id: `rewind:${record.outcome.undo}`,
    session_id: session.id,
    agent: session.agent,
    at: await timeAfterLastEvent(store, session),
    kind: 'rewind',
    source: 'hook',
    reason: record.reason,
    text: sentences.filter(Boolean).join(' '),
    undoes: idsOf(undoes),
    redoes: idsOf(redoes),
  });
  appendOwnRecord(store.repository, session, event);
  await trySeal(store, session, { journalOnly: true, patienceMs: SEAL_PATIENCE_MS });
}

/** The time now, unless the clock was set back: readers replay a session's rewinds in the order of their times. */
async function timeAfterLastEvent(store: TraceStore, session: SessionKey): Promise<string> {
  const head = await store.head(session);
  const summary = head && (await store.summary(head));
  const last = summary && !isTombstone(summary) ? Date.parse(summary.last_event_at) : 0;
  return new Date(Math.max(Date.now(), last + 1)).toISOString();
}

function idsOf(checkpoints: readonly Checkpoint[]): string[] {
  return checkpoints.map(({ id }) => id);
}

/** `turn 2`, `turns 2, 3` */
function turnsIn(checkpoints: readonly Checkpoint[]): string {
  const numbers = [...new Set(checkpoints.map(({ turn }) => turn))].sort((a, b) => a - b);
  return `${numbers.length === 1 ? 'turn' : 'turns'} ${numbers.join(', ')}`;
}
