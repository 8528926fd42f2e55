import { LibraError } from '../../model/errors.ts';
import type { Located } from './find.ts';
import { KEEP_DAYS } from '../../snapshots/limits.ts';
import type { Snapshot } from '../../snapshots/scan/snapshot.ts';
import type { SnapshotStore } from '../../snapshots/store/snapshot-store.ts';
import { localIds, type LocalCheckpoint } from '../../snapshots/store/records.ts';

/** The snapshots behind a checkpoint; throws if they are not on this machine. */
export function localCheckpointOf(store: SnapshotStore, { id, session, saved }: Located): LocalCheckpoint {
  const checkpoint = saved ?? store.checkpoint(session, id);
  if (checkpoint) return checkpoint;
  if (localIds(store.repository, session).includes(id)) throw damaged(id);
  throw new LibraError('no-snapshot', `checkpoint ${id} has no snapshot in this clone`, {
    hint: [
      `Snapshots stay in the clone where the session ran, for at most ${KEEP_DAYS} days; a pull brings only the trace.`,
      `\`libra checkpoint diff ${id}\` shows what the turn changed.`,
    ],
  });
}

export function snapshotOf(store: SnapshotStore, checkpoint: LocalCheckpoint, side: 'before' | 'after'): Snapshot {
  const { id, [side]: kept } = checkpoint;
  if (!kept) {
    throw new LibraError('no-snapshot', `checkpoint ${id} has no snapshot from before a prompt`, {
      hint: `\`libra checkpoint rewind ${id}\` goes to the state that it does hold.`,
    });
  }
  const snapshot = store.trees.load(kept);
  if (snapshot) return snapshot;
  throw damaged(id);
}

export function otherWorktree({ id, workTree }: LocalCheckpoint): LibraError {
  return new LibraError('other-worktree', `checkpoint ${id} was taken in another worktree, at ${workTree}`, {
    hint: [
      'Run this there, if that worktree has not been removed since.',
      `\`libra checkpoint rewind ${id} -- PATH\` brings files from it into this one, and deletes none.`,
    ],
  });
}

function damaged(id: string): LibraError {
  return new LibraError('snapshot-incomplete', `the list of checkpoint ${id}'s files is gone or damaged`, {
    hint: 'Nothing was changed. Pick another checkpoint.',
  });
}
