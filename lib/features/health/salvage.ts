import { join } from 'node:path';
import { trySeal } from '../../capture/catch-up.ts';
import { readProgress } from '../../capture/progress.ts';
import { loosePath } from '../../git/packs.ts';
import { underRefLock } from '../../git/ref-files.ts';
import type { Repository } from '../../git/repository.ts';
import { isObjectId, objectIdLength } from '../../git/tree.ts';
import { FORMAT_VERSION, type SessionKey } from '../../model/event.ts';
import { summaryOf, tallyOf } from '../../model/tally.ts';
import { redactorFor } from '../../redact/repository.ts';
import { moveRefs } from '../../git/refs.ts';
import { commitSession } from '../../store/commit.ts';
import { refOf } from '../../store/layout.ts';
import { withSessionLock } from '../../store/lock.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { readText } from '../../support/files.ts';
import { removeFile } from '../../support/open-files.ts';
import { SessionAudit } from './audit.ts';

/** A session's ref, which has no commit if its file is torn. */
export interface DamagedRef extends SessionKey {
  readonly commit?: string;
}

/** Rebuilds a session from all of it that can still be read, and then from any transcript that is still here. */
export async function salvage(repository: Repository, damaged: DamagedRef): Promise<void> {
  using store = new TraceStore(repository);
  await withSessionLock(repository, damaged, () => rebuild(store, damaged));
  if (readProgress(repository, damaged)) await trySeal(store, damaged);
}

async function rebuild(store: TraceStore, damaged: DamagedRef): Promise<void> {
  const { repository } = store;
  const { agent, id } = damaged;
  const expected = damaged.commit ?? (await removeTornRef(store, damaged));
  const progress = readProgress(repository, damaged);
  const { tip, audit } = await bestTip(store, damaged, [damaged.commit, progress?.commit, expected]);
  // The last seal on this machine knows the segments, even if the commit or its tree is lost.
  const remembered =
    tip === undefined || tip === progress?.commit || audit.lacksSealed(progress) ? progress : undefined;
  const segments = [...new Set([...(audit.segments ?? []), ...(remembered?.segments ?? [])])];
  const read = await Promise.all(
    segments.map(async (oid) => {
      const { records, problems } = await audit.readSegment(oid);
      return { oid, records, isWhole: problems.length === 0 };
    }),
  );
  const records = read.flatMap((segment) => segment.records);
  const { isForgotten } = audit;
  removeCorrupt(repository, audit);
  if (records.length === 0 && !isForgotten)
    return moveRefs(repository, expected ? [{ ref: refOf(damaged), from: expected, to: undefined }] : []);

  // It keeps its generation, so that a pull can bring back what was lost here.
  const generation = Math.max(audit.summary?.generation ?? 1, remembered?.generation ?? 1);
  const redactor = redactorFor(repository.workTree, repository.env);
  await commitSession(store, {
    summary: isForgotten
      ? { v: FORMAT_VERSION, id, agent, generation, forgotten: true }
      : summaryOf(damaged, generation, tallyOf(records)),
    expected,
    parents: tip && !isForgotten && audit.isHistorySound ? [tip] : [],
    segments: read.filter(({ isWhole }) => isWhole).map(({ oid }) => oid),
    records: read.flatMap((segment) => (segment.isWhole ? [] : segment.records.map((one) => redactor.event(one)))),
  });
}

/** The first of these commits from which any of the session's trees can be read. */
async function bestTip(
  store: TraceStore,
  session: SessionKey,
  commits: readonly (string | undefined)[],
): Promise<{ tip?: string; audit: SessionAudit }> {
  for (const tip of commits.filter((commit) => commit !== undefined)) {
    const audit = await new SessionAudit(store, session).walk(tip);
    if (audit.segments) return { tip, audit };
    removeCorrupt(store.repository, audit);
  }
  return { audit: new SessionAudit(store, session) };
}

/** Removes the ref's file if it is torn, and gives the commit of any packed ref that the file was hiding. */
async function removeTornRef(store: TraceStore, session: SessionKey): Promise<string | undefined> {
  const path = join(store.repository.commonDir, refOf(session));
  underRefLock(path, () => {
    if (isTorn(path, objectIdLength(store.repository))) removeFile(path);
  });
  return (await store.head(session))?.commit;
}

/** Whether a ref's file holds neither an id of `idLength` digits nor another ref's name, as after a power cut. */
export function isTorn(refPath: string, idLength: number): boolean {
  const text = readText(refPath);
  if (text === undefined || text.startsWith('ref: ')) return false;
  const [oid = ''] = text.split(/\s/, 1);
  return !isObjectId(oid) || oid.length !== idLength || /^0+$/.test(oid);
}

/** Removes corrupt loose objects, which would fail `git fsck` and stop a good copy from being fetched. */
function removeCorrupt(repository: Repository, { lostObjects }: SessionAudit): void {
  for (const path of Array.from(lostObjects, (oid) => loosePath(repository, oid))) {
    // git also calls an object missing if it lacks permission to open it. Reading the file then throws, which spares it.
    if (readText(path) !== undefined) removeFile(path);
  }
}
