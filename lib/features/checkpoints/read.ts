import { LibraError } from '../../model/errors.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { checkpointsOf, savedCheckpoint } from './checkpoint.ts';
import type { Located } from './find.ts';
import type { ListedCheckpoint } from './list.ts';
import { localIds } from '../../snapshots/store/records.ts';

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
  if (saved) {
    const checkpoint = { ...savedCheckpoint(saved), rewindable: true };
    return { checkpoint, prompt: null, reply: null, patch: '', events: [] };
  }
  const { events: all } = await sessions.read(session);
  const own = all.find((event) => event.id === id);
  const checkpoint = checkpointsOf(all).find((candidate) => candidate.id === id);
  if (!own || !checkpoint) {
    throw new LibraError('not-found', `session ${session.id} has no readable checkpoint ${id}`, {
      hint: 'Run `libra agent doctor`.',
    });
  }
  const events = all.filter((event) => event === own || event.turn === checkpoint.turn);
  const replies = events.filter(({ kind, subagent }) => kind === 'reply' && subagent === undefined);
  return {
    checkpoint: { ...checkpoint, rewindable: localIds(sessions.store.repository, session).includes(id) },
    prompt: events.find(({ kind }) => kind === 'prompt')?.text ?? null,
    reply: (replies.findLast(({ at }) => at <= own.at) ?? replies.at(-1))?.text ?? null,
    patch: (own.text ?? '') + (own.inexact_text ?? ''),
    events,
  };
}

/** A saved state is no turn, and so has no patch and no events. */
export function assertTurn({ id, saved }: Located): void {
  if (!saved) return;
  throw new LibraError('not-a-turn', `checkpoint ${id} is a work tree that a rewind saved, not a turn`, {
    hint: `\`libra agent checkpoint rewind ${id}\` shows how it differs from the present one.`,
  });
}
