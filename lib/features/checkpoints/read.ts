import { checkpointOf } from '../../model/checkpoint.ts';
import { LibraError } from '../../model/errors.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { SnapshotStore } from '../../snapshots/store/snapshot-store.ts';
import type { Located } from './find.ts';
import { listed, type ListedCheckpoint } from './list.ts';
import { Prospects } from './prospects.ts';

export interface CheckpointDetail {
  readonly checkpoint: ListedCheckpoint;
  readonly prompt: string | null;
  readonly reply: string | null;
  /** Redacted and capped, as the trace holds it. The checkpoint's inexact files come last. */
  readonly patch: string;

  /** All of the turn. */
  readonly events: readonly SessionEvent[];
}

/** What the trace says of a checkpoint, so it is the same in every clone. */
export async function readCheckpoint(sessions: Sessions, { id, session, saved }: Located): Promise<CheckpointDetail> {
  using store = new SnapshotStore(sessions.store.repository);
  const prospects = new Prospects(store);
  if (saved) return { checkpoint: await listed(prospects, saved), prompt: null, reply: null, patch: '', events: [] };
  const { turns } = await sessions.read(await sessions.resolve(`${session.agent}/${session.id}`));
  const isWanted = (event: SessionEvent): boolean => event.id === id;
  const turn = turns.find(({ checkpoints }) => checkpoints.some(isWanted));
  const own = turn?.checkpoints.find(isWanted);
  if (!turn || !own) {
    throw new LibraError('not-found', `session ${session.id} has no readable checkpoint ${id}`, {
      hint: 'Run `libra doctor`.',
    });
  }
  const events = turn.steps.map(({ event }) => event);
  return {
    checkpoint: await listed(prospects, checkpointOf(turn, own)),
    prompt: turn.prompt?.text ?? null,
    reply: (turn.replies.findLast(({ at }) => at <= own.at) ?? turn.replies.at(-1))?.text ?? null,
    patch: (own.text ?? '') + (own.inexact_text ?? ''),
    events: events.includes(own) ? events : [...events, own],
  };
}

/** A saved state is no turn, and so has no patch and no events. */
export function assertTurn({ id, saved }: Located): void {
  if (!saved) return;
  throw new LibraError('not-a-turn', `checkpoint ${id} is a work tree that a rewind saved, not a turn`, {
    hint: `\`libra checkpoint rewind ${id}\` shows how it differs from the present one.`,
  });
}
