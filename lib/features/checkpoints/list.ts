import type { Repository } from '../../git/repository.ts';
import { countCheckpoints, findCheckpoints } from '../../index/checkpoints.ts';
import type { Checkpoint } from '../../model/checkpoint.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { localIds, savedStates, type SavedState } from '../../snapshots/store/records.ts';
import { stemOf } from '../../store/layout.ts';
import { cached, compareText } from '../../support/collections.ts';

/** A turn's checkpoint, or the work tree as a rewind found it, which belongs to no session's trace. */
export interface ListedCheckpoint extends Omit<Checkpoint, 'session_id' | 'agent' | 'turn'> {
  readonly session_id: string | null;
  readonly agent: string | null;
  readonly turn: number | null;
  /** Its snapshots are in this clone. */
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
  const { repository } = sessions.store;
  const stem = session === undefined ? undefined : stemOf(sessions.resolve(session));
  const { found, count } = await sessions.query((database) => ({
    found: findCheckpoints(database, { stem, limit }),
    count: countCheckpoints(database, stem),
  }));
  const saved = session === undefined ? savedStates(repository).map(savedCheckpoint) : [];
  const known = new Map<string, ReadonlySet<string>>();
  const all = [...saved, ...found.map((one) => withSnapshot(repository, one, known))].sort((a, b) =>
    compareText(b.at, a.at),
  );
  return { checkpoints: all.slice(0, limit), total: saved.length + count, problems: sessions.problems };
}

/** Adds whether the checkpoint's snapshots are here. `known` saves listing one session's snapshots again. */
export function withSnapshot(
  repository: Repository,
  checkpoint: Checkpoint,
  known: Map<string, ReadonlySet<string>> = new Map(),
): ListedCheckpoint {
  const session = { agent: checkpoint.agent, id: checkpoint.session_id };
  const ids = cached(known, stemOf(session), () => new Set(localIds(repository, session)));
  return { ...checkpoint, rewindable: ids.has(checkpoint.id) };
}

export function savedCheckpoint({ id, at, rewound, files }: SavedState): ListedCheckpoint {
  const title = `Saved before the rewind to ${rewound}`;
  const noTurn = { session_id: null, agent: null, turn: null, undone: false };
  return { id, ...noTurn, started_at: at, at, title, files, more_files: 0, inexact: [], rewindable: true };
}
