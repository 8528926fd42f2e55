import { findCheckpoints } from '../../index/checkpoints.ts';
import type { SessionKey } from '../../model/event.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { savedStates, type SavedState } from '../../snapshots/store/records.ts';
import { resolvePrefix } from '../../support/prefix.ts';

/** Where a checkpoint is: in a session's trace, or among the states that rewinds saved. */
export interface Located {
  readonly id: string;
  readonly session: SessionKey;
  readonly saved?: SavedState;
}

/** The one checkpoint whose id starts with `typed`, which may begin with `<session id>/`. `last` is the latest turn's. */
export async function findCheckpoint(sessions: Sessions, typed: string): Promise<Located> {
  const [latest] = typed === 'last' ? await sessions.query((database) => findCheckpoints(database, { limit: 1 })) : [];
  if (latest) return { id: latest.id, session: { agent: latest.agent, id: latest.session_id } };
  const prefix = typed.slice(typed.lastIndexOf('/') + 1);
  const inTraces = (await sessions.query((database) => findCheckpoints(database, { prefix }))).map(
    ({ id, agent, session_id }) => ({ id, session: { agent, id: session_id } }),
  );
  const saved = savedStates(sessions.store.repository).map((state) => ({
    id: state.id,
    session: state.session,
    saved: state,
  }));
  return resolvePrefix<Located>([...inTraces, ...saved], typed, {
    noun: 'checkpoint',
    names: ({ id, session }) => [id, `${session.id}/${id}`],
    hint: 'Run `libra checkpoint list` to see the ids.',
  });
}
