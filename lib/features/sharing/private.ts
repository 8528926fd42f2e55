import type { Repository } from '../../git/repository.ts';
import { continuationsOf, forksOf } from '../../index/sessions.ts';
import { hasCode, LibraError } from '../../model/errors.ts';
import type { SessionKey } from '../../model/event.ts';
import type { SessionScope } from '../../sessions/scope.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { autoPushLock } from '../../store/auto-push.ts';
import { stemOf } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { listPrivate, markPrivate } from '../../store/private.ts';
import { heldAnywhere } from '../../store/shared.ts';

/** A session that no push sends. */
export interface PrivateSession extends SessionKey {
  /** The id of the session that is marked: its own, or that of the one which it was forked or resumed from. */
  readonly marked: string;
}

/** By stem. */
export type PrivateSessions = ReadonlyMap<string, PrivateSession>;

export type Marked<Row> = Row & { readonly private: boolean };

export interface Marking extends MarkedSession {
  /** Its forks and continuations. */
  readonly copies: readonly MarkedSession[];
}

interface MarkedSession extends Marked<SessionKey> {
  /** As in `PrivateSession`; null if it is not private. */
  readonly marked: string | null;
  /** A remote is known to hold all or a part of it. */
  readonly pushed: boolean;
}

const PUSH_PATIENCE_MS = 60_000;

/** The marked sessions, with their forks and continuations at any remove, which may repeat their text. */
async function privateSessions(
  sessions: Sessions,
  marked: readonly SessionKey[] = listPrivate(sessions.store.repository),
): Promise<PrivateSessions> {
  const found = new Map(marked.map(({ agent, id }) => [stemOf({ agent, id }), { id, agent, marked: id }]));
  if (found.size === 0) return found;
  return sessions.query((database) => {
    for (const session of found.values()) {
      for (const { id, agent } of [...continuationsOf(database, session), ...forksOf(database, session)]) {
        if (!found.has(stemOf({ agent, id }))) found.set(stemOf({ agent, id }), { id, agent, marked: session.marked });
      }
    }
    return found;
  });
}

/** Makes a function that adds to a summary whether its session is private. */
export async function privacyMarker(
  scope: SessionScope,
): Promise<<Row extends SessionKey>(summary: Row) => Marked<Row>> {
  const withheld = await scope.inEach((sessions) => privateSessions(sessions));
  return (summary) => ({ ...summary, private: withheld.some((stems) => stems.has(stemOf(summary))) });
}

/** `privateSessions`, for a caller that needs the index for nothing else. */
export async function findPrivate(repository: Repository, marked = listPrivate(repository)): Promise<PrivateSessions> {
  if (marked.length === 0) return new Map();
  using sessions = await (await import('../../sessions/sessions.ts')).Sessions.open(repository);
  return await privateSessions(sessions, marked);
}

/** Marks a session, or takes its mark away, and tells what that means for it and its copies. */
export async function setPrivate(sessions: Sessions, typed: string, isPrivate: boolean): Promise<Marking> {
  const { repository } = sessions.store;
  const named = await sessions.resolve(typed);
  // A forgotten session's mark is of use only to its copies, so without any it is refused.
  if ((await sessions.store.isForgotten(named)) && (await privateSessions(sessions, [named])).size === 1)
    throw new LibraError('forgotten', `session ${named.id} was forgotten`, { hint: 'Nothing of it is left to push.' });
  markPrivate(repository, named, isPrivate);
  // A push that is under way may be sending the session, which the answer must then say.
  await withLock(autoPushLock(repository), async () => undefined, PUSH_PATIENCE_MS).catch((error: unknown) => {
    if (!hasCode(error, 'busy')) throw error;
  });
  const [family, all] = [await privateSessions(sessions, [named]), await privateSessions(sessions)];
  const held = heldAnywhere(repository);
  const describe = ({ agent, id }: SessionKey): MarkedSession => {
    const marked = all.get(stemOf({ agent, id }))?.marked ?? null;
    return { id, agent, private: marked !== null, marked, pushed: held({ agent, id }).length > 0 };
  };
  return { ...describe(named), copies: [...family.values()].slice(1).map(describe) };
}

/** To be called before sessions are removed: without a private one's events, its forks could not be told any more. */
export async function keepCopiesPrivate(repository: Repository, leaving: readonly SessionKey[]): Promise<void> {
  const all = await findPrivate(repository);
  const lost = leaving.filter((session) => all.has(stemOf(session)));
  for (const session of (await findPrivate(repository, lost)).values()) markPrivate(repository, session, true);
}
