import { listVanished } from '../../capture/vanished.ts';
import type { SessionKey } from '../../model/event.ts';
import { isTombstone } from '../../model/summary.ts';
import type { SessionHandle } from '../../sessions/listing.ts';
import { sessionsNamed } from '../../sessions/naming.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { stemOf } from '../../store/layout.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { listCleaned } from '../../store/cleaned.ts';
import { findCopies, type Copy } from './copies.ts';
import { commitTombstone, dropForgotten } from './erase.ts';
import { rememberEvents } from './forgotten-forks.ts';
import { underLock, unlessDamaged } from './outcome.ts';
import { keepCopiesPrivate } from './private.ts';
import { nextGeneration } from '../../capture/planned-commit.ts';

export interface SessionToForget extends SessionKey {
  readonly title: string;
}

export interface Forgetting {
  readonly sessions: readonly SessionToForget[];
  /** These stay, and may hold the same text. */
  readonly copies: readonly Copy[];
}

/** Says what forgetting these sessions means. A damaged, cleaned or vanished session can be forgotten too. */
export async function planForget(sessions: Sessions, ids: readonly string[]): Promise<Forgetting> {
  const present = sessions.listing.all;
  const cleaned = listCleaned(sessions.store.repository).filter((session) => !present.has(stemOf(session)));
  const vanished = (await listVanished(sessions.store)).filter((session) => !present.has(stemOf(session)));
  const hint = 'Run `libra session list` to see the ids; pull a session first that is only on the remote.';
  const chosen = sessionsNamed<SessionHandle>([...sessions.handles, ...cleaned, ...vanished], ids, hint);
  const describe = async (handle: SessionHandle): Promise<SessionToForget> => {
    const summary = (await sessions.tryRead(handle).catch(unlessDamaged))?.summary;
    return { id: handle.id, agent: handle.agent, title: summary?.title ?? '' };
  };
  return {
    sessions: await Promise.all(chosen.map(describe)),
    copies: await sessions.query((database) => findCopies(database, chosen)),
  };
}

/** Replaces each session by a tombstone, and removes every local copy of its text that libra made. */
export async function forget(store: TraceStore, sessions: readonly SessionKey[]): Promise<void> {
  await keepCopiesPrivate(store.repository, sessions);
  for (const session of sessions) {
    // A seal holds the same lock, so none is under way that could save its progress afterwards.
    await underLock(store, session, (head) => writeTombstone(store, session, head));
  }
  await dropForgotten(store.repository, sessions);
}

async function writeTombstone(store: TraceStore, session: SessionKey, head: SessionRef | undefined): Promise<void> {
  const summary = head && (await store.summary(head).catch(unlessDamaged));
  if (summary && isTombstone(summary)) return;
  if (head) await rememberEvents(store, head);
  await commitTombstone(store, session, nextGeneration(...(summary ? [{ summary }] : [])), head?.commit);
}
