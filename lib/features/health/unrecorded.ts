import { existsSync } from 'node:fs';
import { ABANDONED_AFTER_MS } from '../../capture/watch.ts';
import { describeMisreading, listMisread } from '../../capture/misread.ts';
import { followedPath } from '../../capture/visits/notice.ts';
import { listWatched } from '../../capture/watch.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { TranscriptCatalog } from '../../capture/import/catalog.ts';
import { discover, loadSources, type AgentsBadFile, type FoundSession } from '../../capture/import/discover.ts';
import { LibraError } from '../../model/errors.ts';
import { cleanedIn } from '../../store/cleaned.ts';
import type { JournalFile } from '../../store/journal-reader.ts';
import { stemOf } from '../../store/layout.ts';
import { lastSealedAt } from '../../store/sealed.ts';
import type { TraceStore } from '../../store/trace-store.ts';

/** The sessions that an agent has kept for this repository and libra lacks, each list the latest first. */
export interface Unrecorded {
  /** They ran, or went on, while libra was meant to be recording. */
  readonly missed: FoundSession[];
  /** They are from before that. */
  readonly history: FoundSession[];
}

export interface Gaps extends Unrecorded {
  /** The transcripts of which much, or all, is not understood. */
  readonly misread: AgentsBadFile[];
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
): Promise<Gaps> {
  const { repository } = store;
  using catalog = new TranscriptCatalog(repository);
  const { sessions, elsewhere, unreadable } = await discover(repository, catalog, { skipsSettled: quick });
  const beingSealed = new Set([...journal, ...listWatched(repository)].map(({ session }) => stemOf(session)));
  const idle = sessions.filter((session) => !beingSealed.has(stemOf(session)) && !isFollowed(session, repository));
  const found = await classify(store, idle, recordingSince);

  const lacking = new Set([...found.missed, ...found.history]);
  const settled = new Set(idle.slice(LATEST).filter((session) => !lacking.has(session)));
  const sources = await loadSources();
  const maySettle = (agent: string): boolean => sources.get(agent)?.keepsSessionsApart ?? false;
  // One of the latest sessions of other projects may yet come to change this one.
  for (const [index, { agent, path }] of elsewhere.toSorted((a, b) => b.modifiedAt - a.modifiedAt).entries())
    catalog.setSettled(path, index >= LATEST && maySettle(agent));
  for (const session of sessions) {
    for (const { path } of session.files) catalog.setSettled(path, settled.has(session) && maySettle(session.agent));
  }
  await catalog.save();
  const inPart = listMisread(repository).map((one) => ({
    agent: one.session.agent,
    path: one.path,
    message: describeMisreading(one),
  }));
  return { ...found, misread: [...inPart, ...unreadable] };
}

async function classify(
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
    if (isStored ? !(isDue && changedSinceSeal(repository, session)) : isCleaned(session)) continue;
    if (!isDue) found.history.push(session);
    else if (session.visit) found.missed.push(session);
    else if (++opened > MOST_OPENED ? !isStored : await hasUnread(repository, session, isStored))
      found.missed.push(session);
  }
  return found;
}

/** Whether a visitor is at work, with hooks that will bring its turn here when that ends. */
function isFollowed(session: FoundSession, { env }: Repository): boolean {
  if (!session.visit || Date.now() - session.modifiedAt > ABANDONED_AFTER_MS) return false;
  const homes = [undefined, findRepository(session.visit.startedIn, env)];
  return homes.some((home) => existsSync(followedPath(env, session, home)));
}

/** Asking for a few refs is quicker than listing many. A damaged session is the store check's to report. */
async function areStored(store: TraceStore, sessions: readonly FoundSession[]): Promise<boolean[]> {
  if (sessions.length <= 10 * LATEST)
    return Promise.all(sessions.map((one) => store.head(one).then(Boolean, isDamage)));
  const stems = new Set((await store.refs()).map(stemOf));
  return sessions.map((session) => stems.has(stemOf(session)));
}

function isDamage(error: unknown): true {
  if (error instanceof LibraError) return true;
  throw error;
}

/** False for a session with no progress here: one that was forgotten, or came from another clone. */
function changedSinceSeal(repository: Repository, session: FoundSession): boolean {
  const sealedAt = lastSealedAt(repository, session);
  return sealedAt !== undefined && sealedAt <= Math.min(session.modifiedAt, session.visit?.changedAt ?? Infinity);
}

async function hasUnread(repository: Repository, session: FoundSession, isStored: boolean): Promise<boolean> {
  return (await import('./unread.ts')).hasUnread(repository, session, isStored);
}
