import * as v from 'valibot';
import { localPath, readLocal, writeLocal } from '../../git/local.ts';
import type { Repository } from '../../git/repository.ts';
import { rowsAt } from '../../index/filler.ts';
import { laterHoldersOf } from '../../index/sessions.ts';
import { stemOf, sessionOfStem } from '../../store/layout.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { listFolder } from '../../support/files.ts';
import { unlessDamaged } from './outcome.ts';

/*
 * An agent makes a fork from its own transcript, which still holds a forgotten session. So the clone keeps the keys of
 * that session's events, which are hashes of their ids and hold none of their text.
 */

const EventKeys = v.object({ born_at: v.string(), keys: v.array(v.number()) });

/** To be called before a tombstone takes the session's place. */
export async function rememberEvents(store: TraceStore, head: SessionRef): Promise<void> {
  for (const { bornAt, tables } of await rowsAt(head.commit, await store.read(head).catch(unlessDamaged))) {
    const keys = tables.items?.map(({ key }) => key) ?? [];
    writeLocal(localPath(store.repository, 'forgotten', stemOf(head)), { born_at: bornAt, keys });
  }
}

/** By a fork's stem, the id of the forgotten session that it copies. */
export async function findForksOfForgotten(repository: Repository): Promise<Map<string, string>> {
  const forgotten = listFolder(localPath(repository, 'forgotten')).flatMap((stem) => {
    const [session, events] = [sessionOfStem(stem), readLocal(EventKeys, localPath(repository, 'forgotten', stem))];
    return session && events ? { ...session, ...events } : [];
  });
  if (forgotten.length === 0) return new Map();
  const { Sessions } = await import('../../sessions/sessions.ts');
  using sessions = await Sessions.open(repository, undefined, { seals: false });
  return await sessions.query(
    (database) =>
      new Map(
        forgotten.flatMap(({ id, keys, born_at }) => laterHoldersOf(database, keys, born_at).map((stem) => [stem, id])),
      ),
  );
}
