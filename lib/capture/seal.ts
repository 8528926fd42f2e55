import { sourceOf } from '../agents/registry.ts';
import { IgnoredFiles } from '../git/ignored.ts';
import { reftableHead } from '../git/reftable-head.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { hasCode, LibraError } from '../model/errors.ts';
import type { RedactedEvent, SessionKey } from '../model/event.ts';
import { summaryOf } from '../model/tally.ts';
import type { Redactor } from '../redact/redactor.ts';
import { redactorFor, redactorForVisit } from '../redact/repository.ts';
import { noteActivity } from '../store/activity.ts';
import { commitSession, type Committed, type SessionChange } from '../store/commit.ts';
import { logFailure } from '../store/failure-log.ts';
import { dropFromJournal, listJournal, readJournalFile, type JournalEntry } from '../store/journal-reader.ts';
import { withSessionLock } from '../store/lock.ts';
import type { TraceStore } from '../store/trace-store.ts';
import { authorRecords } from './author.ts';
import { HistoryNeeded, Deduplicator, type Needed } from './deduplicate/deduplicator.ts';
import { gather, type GatherJob } from './gather.ts';
import { removeFromStored } from './privacy/rewrite.ts';
import type { SessionSecrets } from './privacy/session-secrets.ts';
import { noteMisreading, type Misreading } from './misread.ts';
import { dropProgress, forSource, isHooked, loadProgress, saveProgress, withRuns, type Progress } from './progress.ts';
import { noteRedaction } from './redaction-note.ts';
import { visitedFrom } from './visits/visit.ts';
import { unwatch, watch } from './watch.ts';

type Commit = (change: SessionChange) => Promise<Committed>;

export interface SealOptions {
  /** Transcripts that no hook has named. */
  readonly transcripts?: readonly string[];
  /** Take the transcripts' turns wherever they ran. */
  readonly anyProject?: boolean;
  /** The transcripts are not this user's own. */
  readonly isForeign?: boolean;
  /** Whose the session is, as `Name <email>`, whatever it was taken for before. */
  readonly author?: string;
  /** Leave the transcripts for a later seal. */
  readonly journalOnly?: boolean;
  /** Secrets that neither the journal nor the transcripts show to be such. */
  readonly found?: ReadonlySet<string>;
  /** Saves making one for each of many sessions. One that ran in another work tree still gets that tree's. */
  readonly redactor?: Redactor;
  /** Saves starting git for each of many sessions. */
  readonly ignored?: IgnoredFiles;
  /** How long to wait for another seal of this session. */
  readonly patienceMs?: number;
  /** Stands in for `commitSession`, so that many seals can share the cost of writing. */
  readonly commit?: Commit;
}

export interface Sealed {
  /** How many records were stored. */
  readonly records: number;
  /** Records of the transcripts that were damaged or too large. */
  readonly skipped: number;
  readonly misread?: Misreading;
  /** Nothing of the session is stored, since its transcripts say nothing. */
  readonly isEmpty?: boolean;
  /** The session was forgotten, so nothing of it is stored. */
  readonly forgotten?: boolean;
}

const ATTEMPTS = 8;

/**
 * Stores whatever a session's journal and transcripts hold that its ref does not. It may be killed at any point
 * and run again: the ref moves after the objects are written, and the journal goes after the ref has moved.
 */
export function sealSession(store: TraceStore, session: SessionKey, options: SealOptions = {}): Promise<Sealed> {
  const sealAll = async (): Promise<Sealed> => {
    const total = { records: 0, skipped: 0 };
    for (let earlierSecrets: SessionSecrets | undefined; ;) {
      const round: Round = await sealWithRetries(store, session, { ...options, earlierSecrets });
      const { hasMore, secrets, ...sealed } = round;
      earlierSecrets = secrets;
      total.records += sealed.records;
      total.skipped += sealed.skipped;
      if (!hasMore) return { ...sealed, ...total };
    }
  };
  return withSessionLock(store.repository, session, sealAll, options.patienceMs);
}

type RoundOptions = SealOptions & Pick<GatherJob, 'earlierSecrets'>;
type Round = Sealed & { readonly hasMore: boolean; readonly secrets?: SessionSecrets };

async function sealWithRetries(store: TraceStore, session: SessionKey, options: RoundOptions): Promise<Round> {
  for (let attempt = 1, needed: Needed | undefined; ; attempt++) {
    try {
      return await sealOnce(store, session, options, needed);
    } catch (error) {
      if (error instanceof HistoryNeeded && needed !== 'all') needed = needed ? 'all' : error.needed;
      else if (!hasCode(error, 'ref-moved') || attempt >= ATTEMPTS) throw error;
    }
  }
}

async function sealOnce(
  store: TraceStore,
  session: SessionKey,
  options: RoundOptions,
  needed?: Needed,
): Promise<Round> {
  const files = listJournal(store.repository, session);
  const entries = files.map(readJournalFile);
  const [loaded, identity] = await Promise.all([loadProgress(store, session, needed), store.identity()]);
  if (loaded === 'forgotten') {
    dropFromJournal(files);
    dropProgress(store.repository, session);
    unwatch(store.repository, session);
    noteMisreading(store.repository, session, undefined);
    return { records: 0, skipped: 0, hasMore: false, forgotten: true };
  }

  const { journalOnly, anyProject, found, earlierSecrets } = options;
  const source = await sourceOf(session.agent);
  const progress = withRuns(journalOnly ? loaded : forSource(loaded, source), entries, options.transcripts ?? []);
  const repository = workTreeOf(store.repository, progress);
  const shared = repository === store.repository ? options.redactor : undefined;
  const [{ workTree, env }, startedIn] = [repository, visitedFrom(repository, session)];
  const redactor = startedIn ? redactorForVisit(workTree, startedIn, env) : (shared ?? redactorFor(workTree, env));
  const isOwn = !options.isForeign || isHooked(progress);
  const author = identity && isOwn ? `${identity.name} <${identity.email}>` : undefined;
  const deduplicator = new Deduplicator(progress.deduplicator);
  const git = { ...(entries.length > 0 && (await reftableHead(repository))), ...(author && { author }) };
  using ownIgnored = new IgnoredFiles(repository);
  const ignored = options.ignored ?? ownIgnored;
  const job = { repository, session, progress, entries, source, redactor, deduplicator, ignored, git };
  const { records, read, secrets } = await gather({ ...job, journalOnly, anyProject, found, earlierSecrets });
  const { cursors, visit = progress.visit, skipped, misread, hasMore } = read;
  const head = progress.commit === undefined ? undefined : { ...session, commit: progress.commit };
  if (head && secrets.hasNews && (await removeFromStored(store, head, secrets, redactor)))
    return sealOnce(store, session, options, needed);

  const added = deduplicator.addAll(records);
  if (options.author)
    added.push(...authorRecords(options.author, deduplicator, { session, source: 'transcript', roots: [], redactor }));
  const isOpen = hasMore || (isHooked(progress) && files.at(-1)?.verb !== 'session-end');
  const commit = options.commit ?? ((change) => commitSession(store, change));
  const sealed = await commitProgress(
    commit,
    session,
    { ...progress, ...secrets.traces, cursors, visit },
    deduplicator,
    added,
    isOpen,
  );
  saveProgress(repository, session, { ...sealed, redacted: noteRedaction(redactor, session, progress, sealed.commit) });
  watch(repository, session, entries.findLast(({ run }) => run)?.run, read);
  if (!journalOnly) noteMisreading(repository, session, misread);
  reportDamage(repository, session, entries);
  noteActivity(repository, files);
  dropFromJournal(files);
  return { records: added.length, skipped, misread, isEmpty: sealed.commit === undefined, hasMore, secrets };
}

async function commitProgress(
  write: Commit,
  session: SessionKey,
  progress: Progress,
  deduplicator: Deduplicator,
  records: readonly RedactedEvent[],
  isOpen: boolean,
): Promise<Progress> {
  const { tally, saved } = deduplicator.close({ isOpen });
  if (records.length === 0) return { ...progress, deduplicator: saved };
  const { commit, segments, generation } = progress;
  const summary = summaryOf(session, generation, tally);
  const committed = await write({
    summary,
    expected: commit,
    parents: commit ? [commit] : [],
    segments,
    records,
  });
  return { ...progress, ...committed, deduplicator: saved };
}

/** The work tree that the session ran in, whose settings and known secrets apply, if it is still there. */
function workTreeOf(repository: Repository, { roots: [latest] }: Progress): Repository {
  const found =
    latest === undefined || latest === repository.workTree ? undefined : findRepository(latest, repository.env);
  return found?.commonDir === repository.commonDir ? found : repository;
}

function reportDamage(repository: Repository, session: SessionKey, entries: readonly JournalEntry[]): void {
  const [problem] = entries.flatMap(({ problems }) => problems);
  if (problem) logFailure(repository, session, 'seal', new LibraError('damaged-journal', `in the journal, ${problem}`));
}
