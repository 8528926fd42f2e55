import { dropProgress } from '../../capture/progress.ts';
import { unwatch } from '../../capture/watch.ts';
import { dropSnapshots } from '../../snapshots/drop.ts';
import { savedStates } from '../../snapshots/store/records.ts';
import type { Repository } from '../../git/repository.ts';
import { FORMAT_VERSION, type SessionKey } from '../../model/event.ts';
import { commitSession } from '../../store/commit.ts';
import { dropFromJournal, listJournal } from '../../store/journal-reader.ts';
import { stemOf } from '../../store/layout.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { markCleaned } from '../../store/cleaned.ts';
import { dropOldText } from './old-text.ts';
import { dropFingerprints } from './text/fingerprints.ts';

/** Puts a tombstone in the place of the session's commit, or of no commit. */
export async function commitTombstone(
  store: TraceStore,
  { agent, id }: SessionKey,
  generation: number,
  expected: string | undefined,
): Promise<string> {
  const summary = { v: FORMAT_VERSION, id, agent, generation, forgotten: true } as const;
  return (await commitSession(store, { summary, expected, parents: [], segments: [], records: [] })).commit;
}

/** Removes all that this clone keeps of the sessions beside their refs and journals. */
export async function dropLocalState(repository: Repository, sessions: readonly SessionKey[]): Promise<void> {
  for (const session of sessions) {
    dropProgress(repository, session);
    unwatch(repository, session);
  }
  await dropOldText(repository, sessions);
  if (sessions.length > 0) await dropSnapshots(repository, sessions);
}

/** The ids of the states that rewinds to these sessions saved. They are a person's own, so they outlive a session. */
export function savedStatesKept(repository: Repository, sessions: readonly SessionKey[]): string[] {
  return savedStates(repository, sessions).map(({ id }) => id);
}

/** Removes all that is left of sessions that are tombstones now. */
export async function dropForgotten(repository: Repository, sessions: readonly SessionKey[]): Promise<void> {
  const stems = new Set(sessions.map(stemOf));
  dropFromJournal(listJournal(repository).filter(({ session }) => stems.has(stemOf(session))));
  for (const session of sessions) dropFingerprints(repository, session);
  markCleaned(repository, sessions, false);
  await dropLocalState(repository, sessions);
}
