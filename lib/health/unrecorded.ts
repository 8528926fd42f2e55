import { statSync } from 'node:fs';
import { listWatched } from '../capture/watch.ts';
import type { Repository } from '../git/repository.ts';
import { findTranscripts, type FoundSession } from '../history/discover.ts';
import { cleanedIn } from '../sharing/cleaned.ts';
import type { JournalFile } from '../store/journal-reader.ts';
import { localPath, stemOf } from '../store/layout.ts';
import type { TraceStore } from '../store/trace-store.ts';

/** The sessions that an agent has kept for this repository and libra lacks, each list the latest first. */
export interface Unrecorded {
  /** They ran, or went on, while libra was meant to be recording. */
  readonly missed: FoundSession[];
  /** They are from before that. */
  readonly history: FoundSession[];
}

/** Transcripts are opened for this many sessions at most, so that the answer stays quick. */
const MOST_OPENED = 20;

/** `recordingSince` gives the moment, in milliseconds, from which an agent's sessions should be here. */
export async function findUnrecorded(
  store: TraceStore,
  journal: readonly JournalFile[],
  recordingSince: ReadonlyMap<string, number>,
): Promise<Unrecorded> {
  const { repository } = store;
  const { sessions } = await findTranscripts(repository);
  const found: Unrecorded = { missed: [], history: [] };
  if (sessions.length === 0) return found;
  const stored = new Set((await store.refs()).map(stemOf));
  const inHand = new Set([...journal, ...listWatched(repository)].map(({ session }) => stemOf(session)));
  const isCleaned = cleanedIn(repository);
  let opened = 0;
  for (const session of sessions) {
    const stem = stemOf(session);
    const isStored = stored.has(stem);
    const isDue = session.modifiedAt >= (recordingSince.get(session.agent) ?? Infinity);
    if (inHand.has(stem) || (isStored && !(isDue && hasGoneOn(repository, session)))) continue;
    if (!isStored && isCleaned(session)) continue;
    if (!isDue) found.history.push(session);
    else if (++opened > MOST_OPENED ? !isStored : await hasUnread(repository, session, isStored))
      found.missed.push(session);
  }
  return found;
}

/** A session that was forgotten, or came from another clone, has no progress here. */
function hasGoneOn(repository: Repository, session: FoundSession): boolean {
  const progress = statSync(localPath(repository, 'progress', stemOf(session)), { throwIfNoEntry: false });
  return progress !== undefined && progress.mtimeMs <= session.modifiedAt;
}

async function hasUnread(repository: Repository, session: FoundSession, isStored: boolean): Promise<boolean> {
  return (await import('./unread.ts')).hasUnread(repository, session, isStored);
}
