import { countCheckpoints, findCheckpoints } from '../../index/checkpoints.ts';
import type { Checkpoint } from '../../model/checkpoint.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { savedStates, type SavedState } from '../../snapshots/store/records.ts';
import { SnapshotStore } from '../../snapshots/store/snapshot-store.ts';
import { stemOf } from '../../store/layout.ts';
import { compareText, mapConcurrently } from '../../support/collections.ts';
import { Prospects, type Prospect } from './prospects.ts';

/** A turn's checkpoint, or the work tree as a rewind found it, which belongs to no session's trace. */
export interface ListedCheckpoint extends Omit<Checkpoint, 'session_id' | 'agent' | 'turn'> {
  readonly session_id: string | null;
  readonly agent: string | null;
  readonly turn: number | null;
  readonly rewind: Prospect;
  /** `rewind` is `yes`. */
  readonly rewindable: boolean;
}

export interface CheckpointList {
  readonly checkpoints: ListedCheckpoint[];
  /** How many there are, whatever the limit. */
  readonly total: number;
  readonly problems: string[];
}

/** The newest first. */
export async function listCheckpoints(
  sessions: Sessions,
  { session, limit }: { session?: string; limit?: number },
): Promise<CheckpointList> {
  using store = new SnapshotStore(sessions.store.repository);
  const stem = session === undefined ? undefined : stemOf(await sessions.resolve(session));
  const { found, count } = await sessions.query((database) => ({
    found: findCheckpoints(database, { stem, limit }),
    count: countCheckpoints(database, stem),
  }));
  const saved = session === undefined ? savedStates(store.repository) : [];
  const newest = [...saved, ...found].sort((a, b) => compareText(b.at, a.at)).slice(0, limit);
  const prospects = new Prospects(store);
  const checkpoints = await mapConcurrently(newest, 8, (one) => listed(prospects, one));
  return { checkpoints, total: saved.length + count, problems: sessions.problems };
}

export async function listed(prospects: Prospects, checkpoint: Checkpoint | SavedState): Promise<ListedCheckpoint> {
  if ('turn' in checkpoint) {
    const rewind = await prospects.ofTurn({ agent: checkpoint.agent, id: checkpoint.session_id }, checkpoint.id);
    return { ...checkpoint, rewind, rewindable: rewind === 'yes' };
  }
  const { id, at, rewound, reverted, files } = checkpoint;
  const title = `Saved before the ${reverted ? 'revert of' : 'rewind to'} ${rewound}`;
  const noTurn = { session_id: null, agent: null, turn: null, more_files: 0, inexact: [], undone: false };
  const rewind = await prospects.of(checkpoint);
  return { id, ...noTurn, started_at: at, at, title, files, rewind, rewindable: rewind === 'yes' };
}
