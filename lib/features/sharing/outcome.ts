import { hasCode, LibraError } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import { withSessionLock } from '../../store/lock.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { withSmallHeap } from '../../support/v8-flags.ts';

/** A session that was left as it was, and why. */
export interface Skipped extends SessionKey {
  readonly code: string;
  readonly reason: string;
}

/** Enough to keep git busy while libra works. */
const SESSIONS_AT_ONCE = 8;
const ATTEMPTS = 8;

/** Works on a few sessions at a time. */
export async function mapSessions<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  using _ = withSmallHeap();
  return await mapConcurrently(items, SESSIONS_AT_ONCE, work);
}

export function skip({ agent, id }: SessionKey, code: string, reason: string): Skipped {
  return { id, agent, code, reason };
}

/** Turns a fault of one session into a skip, so that the others go on. Any other error is thrown on. */
export function skipFor(session: SessionKey, error: unknown, subject = 'it'): Skipped {
  if (!(error instanceof LibraError) || !hasCode(error, 'damaged-session', 'newer-format', 'busy', 'slow-pattern'))
    throw error;
  const reason = error.message.replace(`session ${session.id} `, `${subject} `);
  return skip(session, error.code, error.code === 'newer-format' ? `${reason}; upgrade to share it` : reason);
}

/** For `.catch`: gives undefined for a session that cannot be read, and throws any other error on. */
export function unlessDamaged(error: unknown): undefined {
  if (hasCode(error, 'damaged-session', 'newer-format')) return undefined;
  throw error;
}

export const isSkipped = (outcome: object | undefined): outcome is Skipped =>
  outcome !== undefined && 'code' in outcome;

type Work<Result> = (head: SessionRef | undefined) => Promise<Result>;

/** Runs `work` on the session's commit as it was listed, and again under its lock if a seal has moved it since. */
export async function retryIfMoved<Result>(
  store: TraceStore,
  session: SessionKey,
  listed: SessionRef | undefined,
  work: Work<Result>,
): Promise<Result> {
  try {
    return await work(listed);
  } catch (error) {
    if (!hasCode(error, 'ref-moved')) throw error;
    return underLock(store, session, work);
  }
}

export async function underLock<Result>(store: TraceStore, session: SessionKey, work: Work<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await withSessionLock(store.repository, session, async () => work(await store.head(session)));
    } catch (error) {
      if (!hasCode(error, 'ref-moved') || attempt >= ATTEMPTS) throw error;
    }
  }
}
