import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { trySeal } from '../../capture/catch-up.ts';
import { readProgress } from '../../capture/progress.ts';
import { loosePath } from '../../git/packs.ts';
import { underRefLock } from '../../git/ref-files.ts';
import type { Repository } from '../../git/repository.ts';
import { FORMAT_VERSION, type SessionKey } from '../../model/event.ts';
import { summaryOf, tallyOf } from '../../model/tally.ts';
import { redactorFor } from '../../redact/repository.ts';
import { moveRefs } from '../../git/refs.ts';
import { dropCaches } from '../../store/cache.ts';
import { commitSession } from '../../store/commit.ts';
import { refOf } from '../../store/layout.ts';
import { withSessionLock } from '../../store/lock.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { readText } from '../../support/files.ts';
import { Survey } from './survey.ts';

/** A session's ref, which has no commit if its file is torn. */
export interface Suspect extends SessionKey {
  readonly commit?: string;
}

/** Rebuilds a session from all of it that can still be read, and then from any transcript that is still here. */
export async function salvage(repository: Repository, suspect: Suspect): Promise<void> {
  using store = new TraceStore(repository);
  await withSessionLock(repository, suspect, () => rebuild(store, suspect));
  dropCaches(repository);
  if (readProgress(repository, suspect)) await trySeal(store, suspect);
}

async function rebuild(store: TraceStore, suspect: Suspect): Promise<void> {
  const { repository } = store;
  const { agent, id } = suspect;
  const expected = suspect.commit ?? (await removeTornRef(store, suspect));
  const progress = readProgress(repository, suspect);
  const { tip, survey } = await bestTip(store, suspect, [suspect.commit, progress?.commit, expected]);
  // The last seal on this machine knows the segments, even if the commit or its tree is lost.
  const remembered = tip === undefined || tip === progress?.commit ? progress : undefined;
  const segments = [...new Set([...(survey.segments ?? []), ...(remembered?.segments ?? [])])];
  const read = await Promise.all(segments.map(async (oid) => ({ oid, ...(await survey.readSegment(oid)) })));
  const records = read.flatMap((segment) => segment.records);
  const isForgotten = survey.segments?.length === 0;
  removeCorrupt(repository, survey);
  if (records.length === 0 && !isForgotten)
    return moveRefs(repository, expected ? [{ ref: refOf(suspect), from: expected, to: undefined }] : []);

  // It keeps its generation, so that a pull can bring back what was lost here.
  const generation = Math.max(survey.summary?.generation ?? 1, remembered?.generation ?? 1);
  const redactor = redactorFor(repository.workTree, repository.env);
  await commitSession(store, {
    summary: isForgotten
      ? { v: FORMAT_VERSION, id, agent, generation, forgotten: true }
      : summaryOf(suspect, generation, tallyOf(records)),
    expected,
    parents: tip && !isForgotten && survey.unreadable.size === 0 ? [tip] : [],
    segments: read.filter(({ isWhole }) => isWhole).map(({ oid }) => oid),
    records: read.flatMap((segment) => (segment.isWhole ? [] : segment.records.map((one) => redactor.event(one)))),
  });
}

/** The first of these commits from which any of the session's trees can be read. */
async function bestTip(
  store: TraceStore,
  session: SessionKey,
  commits: readonly (string | undefined)[],
): Promise<{ tip?: string; survey: Survey }> {
  for (const tip of commits.filter((commit) => commit !== undefined)) {
    const survey = await new Survey(store, session).walk(tip);
    if (survey.segments) return { tip, survey };
    removeCorrupt(store.repository, survey);
  }
  return { survey: new Survey(store, session) };
}

/** Gives the commit of any packed ref that the torn file was hiding. */
async function removeTornRef(store: TraceStore, session: SessionKey): Promise<string | undefined> {
  const path = join(store.repository.commonDir, refOf(session));
  underRefLock(path, () => {
    if (isTorn(path)) rmSync(path);
  });
  return (await store.head(session))?.commit;
}

export function isTorn(refPath: string): boolean {
  const text = readText(refPath);
  return text !== undefined && !/^(?:(?!0{40})[0-9a-f]{40}(?:\s|$)|ref: )/.test(text);
}

/** A corrupt file would fail `git fsck` and stop a good copy from being fetched. */
function removeCorrupt(repository: Repository, { unreadable }: Survey): void {
  for (const path of Array.from(unreadable, (oid) => loosePath(repository, oid))) {
    // git also calls an object missing when it may not open it. Then this throws, and the repair stops.
    if (readText(path) !== undefined) rmSync(path);
  }
}
