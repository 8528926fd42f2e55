import type { SessionHandle } from '../../sessions/roster.ts';
import { resolvePrefix } from '../../support/prefix.ts';
import { holdersIn } from './catalogue.ts';
import type { Checkpoints } from './open.ts';
import { savedStates, type SavedState } from '../../snapshots/store/records.ts';

/** Where a checkpoint is: in a session's trace, or among the states that rewinds saved. */
export interface Located {
  readonly id: string;
  readonly session: SessionHandle;
  readonly saved?: SavedState;
}

/** The one checkpoint whose id starts with `prefix`, which may begin with `<session id>/`. */
export function findCheckpoint({ catalogue, sessions }: Checkpoints, prefix: string): Located {
  const holders = [...holdersIn(catalogue, prefix.slice(prefix.lastIndexOf('/') + 1))];
  const inTraces = holders.flatMap(({ session, ids }) => ids.map((id) => ({ id, session })));
  const saved = savedStates(sessions.store.repository).map((state) => ({
    id: state.id,
    session: state.session,
    saved: state,
  }));
  return resolvePrefix<Located>([...inTraces, ...saved], prefix, {
    noun: 'checkpoint',
    names: ({ id, session }) => [id, `${session.id}/${id}`],
    hint: 'Run `libra agent checkpoint list` to see the ids.',
  });
}
