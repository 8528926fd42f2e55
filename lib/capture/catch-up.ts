import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { awaitSnapshots, isSnapshotting } from '../snapshots/pending.ts';
import { hasCode, messageOf, unlessSystemError } from '../model/errors.ts';
import { endsTurn, type SessionKey } from '../model/event.ts';
import { optOutChangedAt } from '../settings/recorded.ts';
import { listJournal, type JournalFile } from '../store/journal-reader.ts';
import { stemOf } from '../store/layout.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { groupBy } from '../support/collections.ts';
import type { SealOptions } from './seal.ts';
import { ABANDONED_AFTER_MS, hasChanged, listWatched, unwatch } from './watch.ts';

/** How long a hook's own sealer gets to show up. */
const HEAD_START_MS = 2000;
/** How long a session stays watched after its end. */
const ENDED_FOR_MS = 60_000;

/**
 * Finishes what other processes left unsealed. It never throws for a session's sake; failures go to the log.
 *
 * Only the sealer that a hook starts has the agent's environment, and so knows its secrets. It therefore gets a head
 * start, and the transcript of a turn that is still running is left to it.
 */
export async function catchUp(store: TraceStore, { wait }: { wait: boolean }): Promise<void> {
  const { repository } = store;
  const options = { patienceMs: wait ? 10_000 : 0 };
  if (wait) await awaitSnapshots(repository, HEAD_START_MS);
  // A session that was running when the clone opted out goes on in its transcript.
  const mayRead = (verb: string, at: number): boolean => isQuiet(verb, at) && at > optOutChangedAt(repository);
  const journals = groupBy(listJournal(repository), ({ session }) => stemOf(session));
  for (const files of journals.values()) {
    const last = files.at(-1);
    while (wait && files.some(awaitsSealer)) await sleep(10);
    if (!last || files.some(awaitsSealer) || !files.some(({ path }) => existsSync(path))) continue;
    if (isSnapshotting(repository, last.session)) continue;
    await trySeal(store, last.session, { ...options, journalOnly: !mayRead(last.verb, last.writtenAt) });
  }
  for (const watched of listWatched(repository)) {
    const { session, verb, at } = watched;
    const isDue = mayRead(verb, at) && (await hasChanged(watched)) && listJournal(repository, session).length === 0;
    const isCaughtUp = !isDue || (await trySeal(store, session, options));
    if (isCaughtUp && Date.now() - at > (verb === 'session-end' ? ENDED_FOR_MS : ABANDONED_AFTER_MS))
      unlessSystemError(() => unwatch(repository, session));
  }
}

/** Seals, and tells whether that worked. */
export async function trySeal(store: TraceStore, session: SessionKey, options?: SealOptions): Promise<boolean> {
  const [{ sealSession }, { logFailure }] = await Promise.all([import('./seal.ts'), import('../store/failure-log.ts')]);
  try {
    await sealSession(store, session, options);
    return true;
  } catch (error) {
    if (hasCode(error, 'busy')) return false;
    // A transcript that cannot be read must not hold up what the hooks saw.
    if (!options?.journalOnly && listJournal(store.repository, session).length > 0) {
      await sealSession(store, session, { ...options, journalOnly: true }).catch((second: unknown) => {
        const isNews = !hasCode(second, 'busy') && messageOf(second) !== messageOf(error);
        if (isNews) logFailure(store.repository, session, 'seal', second);
      });
    }
    logFailure(store.repository, session, 'seal', error);
    return false;
  }
}

function awaitsSealer({ verb, writtenAt, path }: JournalFile): boolean {
  return verb !== 'tool-use' && Math.abs(Date.now() - writtenAt) < HEAD_START_MS && existsSync(path);
}

/** Whether no turn is running in a session whose latest hook was this one. */
function isQuiet(lastVerb: string, at: number): boolean {
  return endsTurn(lastVerb) || lastVerb === 'subagent-end' || Date.now() - at > ABANDONED_AFTER_MS;
}
