import type { SessionKey } from '../model/event.ts';
import { cleanedIn } from '../store/cleaned.ts';
import { sessionOfStem, stemOf } from '../store/layout.ts';
import { sealedStems } from '../store/sealed.ts';
import { sharedListings } from '../store/shared.ts';
import { refOfLine, type TraceStore } from '../store/trace-store.ts';
import { groupBy } from '../support/collections.ts';
import { readProgress } from './progress.ts';

export interface VanishedSession extends SessionKey {
  /** Where its ref was last known to be: after a seal here, and then on each remote. */
  readonly commits: readonly string[];
  readonly transcripts: readonly string[];
  readonly isOnRemote: boolean;
}

/** The sessions that were sealed here or pulled, and have no ref now, though `clean` did not remove them. */
export async function listVanished(store: TraceStore): Promise<VanishedSession[]> {
  const { repository } = store;
  // The refs are listed last, so that a session which is stored meanwhile is among them.
  const sealed = sealedStems(repository);
  const lines = sharedListings(repository).flatMap((listing) => listing.split('\n'));
  const shared = groupBy(
    lines.flatMap((line) => refOfLine(line) ?? []),
    stemOf,
  );
  const present = new Set((await store.refs()).map(stemOf));
  const isCleaned = cleanedIn(repository);
  return [...new Set([...sealed, ...shared.keys()])].flatMap((stem) => {
    const session = sessionOfStem(stem);
    if (!session || present.has(stem) || isCleaned(session)) return [];
    const progress = readProgress(repository, session);
    const commits = [progress, ...(shared.get(stem) ?? [])].flatMap((known) => known?.commit ?? []);
    const transcripts = Object.keys(progress?.cursors ?? {});
    return commits.length > 0 ? { ...session, commits, transcripts, isOnRemote: shared.has(stem) } : [];
  });
}
