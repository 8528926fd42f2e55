import { statSync } from 'node:fs';
import { listWatched } from '../../capture/watch.ts';
import type { Repository } from '../../git/repository.ts';
import { findTranscripts, type FoundSession } from '../../capture/import/discover.ts';
import { cleanedIn } from '../../store/cleaned.ts';
import type { JournalFile } from '../../store/journal-reader.ts';
import { stemOf } from '../../store/layout.ts';
import { localPath } from '../../store/local.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { readSettled, saveSettled } from './settled.ts';

/** The sessions that an agent has kept for this repository and libra lacks, each list the latest first. */
export interface Unrecorded {
  /** They ran, or went on, while libra was meant to be recording. */
  readonly missed: FoundSession[];
  /** They are from before that. */
  readonly history: FoundSession[];
}

/** Transcripts are opened for this many sessions at most, so that the answer stays quick. */
const MOST_OPENED = 20;
/** So many of the latest sessions are never taken for settled, since one of them may be resumed. */
const LATEST = 50;

/**
 * `recordingSince` has the moment, in milliseconds, from which each agent's sessions should be here.
 * With `quick`, the files that an earlier look found settled are passed over.
 */
export async function findUnrecorded(
  store: TraceStore,
  journal: readonly JournalFile[],
  recordingSince: ReadonlyMap<string, number>,
  quick: boolean,
): Promise<Unrecorded> {
  const { repository } = store;
  const except = quick ? readSettled(repository) : undefined;
  const { sessions, elsewhere } = await findTranscripts(repository, { except });
  const inHand = new Set([...journal, ...listWatched(repository)].map(({ session }) => stemOf(session)));
  const resting = sessions.filter((session) => !inHand.has(stemOf(session)));
  const found = await sortOut(store, resting, recordingSince);
  const lacking = new Set([...found.missed, ...found.history]);
  const settled = resting.slice(LATEST).filter((session) => !lacking.has(session));
  saveSettled(repository, except, [...elsewhere, ...settled.flatMap(({ files }) => files.map(({ path }) => path))]);
  return found;
}

async function sortOut(
  store: TraceStore,
  sessions: readonly FoundSession[],
  recordingSince: ReadonlyMap<string, number>,
): Promise<Unrecorded> {
  const { repository } = store;
  const stored = await areStored(store, sessions);
  const isCleaned = cleanedIn(repository);
  const found: Unrecorded = { missed: [], history: [] };
  let opened = 0;
  for (const [index, session] of sessions.entries()) {
    const isStored = stored[index] === true;
    const isDue = session.modifiedAt >= (recordingSince.get(session.agent) ?? Infinity);
    if (isStored ? !(isDue && hasGoneOn(repository, session)) : isCleaned(session)) continue;
    if (!isDue) found.history.push(session);
    else if (++opened > MOST_OPENED ? !isStored : await hasUnread(repository, session, isStored))
      found.missed.push(session);
  }
  return found;
}

/** Asking for a few refs is quicker than listing many. A damaged session is the store check's to report. */
async function areStored(store: TraceStore, sessions: readonly FoundSession[]): Promise<boolean[]> {
  if (sessions.length <= 10 * LATEST)
    return Promise.all(sessions.map((one) => store.head(one).then(Boolean, () => true)));
  const stems = new Set((await store.refs()).map(stemOf));
  return sessions.map((session) => stems.has(stemOf(session)));
}

/** A session that was forgotten, or came from another clone, has no progress here. */
function hasGoneOn(repository: Repository, session: FoundSession): boolean {
  const progress = statSync(localPath(repository, 'progress', stemOf(session)), { throwIfNoEntry: false });
  return progress !== undefined && progress.mtimeMs <= session.modifiedAt;
}

async function hasUnread(repository: Repository, session: FoundSession, isStored: boolean): Promise<boolean> {
  return (await import('./unread.ts')).hasUnread(repository, session, isStored);
}
