import type { SessionHandle, Sessions } from '../sessions/sessions.ts';
import { resolvePrefix } from '../support/prefix.ts';
import { catalogueOf } from './catalogue.ts';
import { savedStates, type SavedState } from './store/records.ts';

/** Where a checkpoint is: in a session's trace, or among the states that rewinds saved. */
export interface Located {
  readonly id: string;
  readonly session: SessionHandle;
  readonly saved?: SavedState;
}

/** The one checkpoint whose id starts with `prefix`, which may begin with `<session id>/`. */
export async function findCheckpoint(sessions: Sessions, prefix: string): Promise<Located> {
  const lines = await catalogueOf(sessions);
  const start = ` ${prefix.slice(prefix.lastIndexOf('/') + 1)}`;
  const inTraces = sessions.handles.flatMap((session, index) =>
    lines[index]?.includes(start)
      ? lines[index]
          .split(' ')
          .slice(1)
          .map((id) => ({ id, session }))
      : [],
  );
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
