import { findCheckpoints } from '../../../index/checkpoints.ts';
import type { Checkpoint } from '../../../model/checkpoint.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { isOfWorktree } from '../../../snapshots/store/folders.ts';
import { Moments } from '../../../snapshots/store/moments.ts';
import { savedStates, type LocalCheckpoint, type SavedState } from '../../../snapshots/store/records.ts';
import { checkpointId, type SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';

export type Side = 'before' | 'after';

/** What has happened in this worktree since one end of a checkpoint. */
export interface Since {
  /** The time of that moment, in milliseconds. */
  readonly time: number;
  /** The turns of any session that ended after it. */
  readonly turns: readonly Checkpoint[];
  /** The states that rewinds have saved from then on. */
  readonly saved: readonly SavedState[];
  /** The turns that going back there undoes, and the undone turns that it brings back. */
  readonly undoes: readonly Checkpoint[];
  readonly redoes: readonly Checkpoint[];
}

export function allTurns(sessions: Sessions): Promise<Checkpoint[]> {
  return sessions.query((database) => findCheckpoints(database, {}));
}

export function historySince(
  store: SnapshotStore,
  all: readonly Checkpoint[],
  checkpoint: LocalCheckpoint,
  side: Side,
): Since {
  const { repository } = store;
  const moments = new Moments(repository);
  const { session, started_at } = checkpoint;
  const moment = side === 'after' ? checkpoint : { id: checkpointId(session, started_at), at: started_at };
  const position = moments.positionOf(moment);
  const ranHere = ({ id, agent, session_id }: Checkpoint): boolean => {
    if (moments.has(id)) return true;
    const local = store.checkpoint({ agent, id: session_id }, id);
    return local !== undefined && isOfWorktree(repository, local);
  };
  const turns = all.filter((turn) => moments.positionOf(turn) > position && ranHere(turn));
  const undoneThere = new Set([...moments.undoneAt(position), ...turns.map(({ id }) => id)]);
  const undoneNow = moments.undoneAt();
  return {
    time: Date.parse(moment.at),
    turns,
    saved: savedStates(repository).filter(
      (state) => moments.positionOf(state) >= position && isOfWorktree(repository, state),
    ),
    undoes: all.filter(({ id }) => undoneThere.has(id) && !undoneNow.has(id)),
    redoes: all.filter(({ id }) => !undoneThere.has(id) && undoneNow.has(id)),
  };
}
