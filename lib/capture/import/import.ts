import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { IndexFiller } from '../../index/filler.ts';
import { tuneV8, withSmallHeapIfLong } from '../../support/v8-flags.ts';
import { listMisread } from '../misread.ts';
import { hasRead } from '../progress.ts';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { isTombstone } from '../../model/summary.ts';
import { readSettings } from '../../settings/settings.ts';
import { cleanedIn } from '../../store/cleaned.ts';
import { stemOf } from '../../store/layout.ts';
import { tidy } from '../../store/tidy.ts';
import { TraceStore } from '../../store/trace-store.ts';
import { isSmall, jobFor, workOn, type Job, type Outcome, type Report } from './batches.ts';
import { findTranscripts, loadSources, type BadFile, type FoundSession, type TranscriptQuery } from './discover.ts';

export interface ImportResult {
  /** Sessions that are new, or had something new. */
  imported: number;
  unchanged: number;
  /** Sessions whose transcripts say nothing. */
  empty: number;
  /** Sessions that were left out because they were forgotten. */
  forgotten: number;
  /** Sessions that were left out because `clean` removed them. A path brings them back. */
  cleaned: number;
  /** Records of the transcripts that were damaged or too large. */
  skipped_lines: number;
  /** Transcripts that were read only in part. */
  readonly not_understood: BadFile[];
  readonly failed: BadFile[];
}

/** A session that an import would read. */
export interface DueSession extends SessionKey {
  /** `updated` if it is stored, and its transcripts may hold more. */
  readonly change: 'new' | 'updated';
  readonly modified_at: string;
  readonly paths: readonly string[];
}

export interface ImportOptions {
  /** The built `bin/import-thread.ts`. Without it, this thread does all the work. */
  readonly threadScript?: string;
  /** Whose the sessions are, as `Name <email>`. */
  readonly author?: string;
  onProgress?(done: number, total: number): void;
}

export interface ThreadData {
  readonly repository: Repository;
  readonly job: Job;
}

/** Each takes about 100 MB. */
const MAX_THREADS = 2;

/** Stores what the agents' transcripts hold and the refs do not. It can be stopped at any point and run again. */
export async function importSessions(
  repository: Repository,
  query: TranscriptQuery = {},
  options: ImportOptions = {},
): Promise<ImportResult> {
  // Broken settings stop the import once, here, rather than in each thread.
  readSettings(repository.workTree);
  const { sessions, failed } = await findTranscripts(repository, query);
  using store = new TraceStore(repository);
  const { due, cleaned } = await selectDue(store, sessions, query.path === undefined, options.author);
  const result: ImportResult = {
    imported: 0,
    unchanged: sessions.length - due.length - cleaned,
    empty: 0,
    forgotten: 0,
    cleaned,
    skipped_lines: 0,
    not_understood: [],
    failed,
  };
  await using filler = new IndexFiller(repository);
  let done = 0;
  const report: Report = (outcomes) => {
    for (const outcome of outcomes) count(outcome, result);
    options.onProgress?.((done += outcomes.length), due.length);
    return filler.add(outcomes.flatMap((outcome) => ('rows' in outcome ? outcome.rows : [])));
  };
  await report([]);
  const job = jobFor(due, { anyProject: query.path !== undefined, author: options.author });
  const { threadScript } = options;
  if (threadScript === undefined || isSmall(job)) {
    // A database can only guess a session's size.
    using _ = withSmallHeapIfLong();
    await workOn(store, job, report);
  } else await workInThreads(threadScript, { repository, job }, report);
  if (result.imported > 0) await tidy(store);
  return result;
}

/** The sessions that `importSessions` would read, the latest first. It stores nothing. */
export async function previewImport(
  repository: Repository,
  query: TranscriptQuery,
): Promise<{ sessions: DueSession[]; failed: BadFile[] }> {
  const { sessions, failed } = await findTranscripts(repository, query);
  using store = new TraceStore(repository);
  const { due } = await selectDue(store, sessions, query.path === undefined);
  const heads = new Map((await store.refs()).map((ref) => [stemOf(ref), ref]));
  const listed: DueSession[] = [];
  for (const { agent, id, files, modifiedAt } of due) {
    const head = heads.get(stemOf({ agent, id }));
    if (head && isTombstone(await store.summary(head))) continue;
    const [modified_at, paths] = [new Date(modifiedAt).toISOString(), files.map(({ path }) => path)];
    listed.push({ id, agent, change: head ? 'updated' : 'new', modified_at, paths });
  }
  return { sessions: listed, failed };
}

/** The sessions that may have something new, and how many were left out because `clean` removed them. */
async function selectDue(
  store: TraceStore,
  sessions: readonly FoundSession[],
  skipsCleaned: boolean,
  author?: string,
): Promise<{ due: FoundSession[]; cleaned: number }> {
  const commits = new Map((await store.refs()).map((ref) => [stemOf(ref), ref.commit]));
  const sources = await loadSources();
  const isCleaned = cleanedIn(store.repository);
  const wanted = sessions.filter((session) => !skipsCleaned || commits.has(stemOf(session)) || !isCleaned(session));
  const misread = new Set(listMisread(store.repository).map(({ session }) => stemOf(session)));
  const due = wanted.filter((session) => {
    if (misread.has(stemOf(session))) return true;
    const commit = commits.get(stemOf(session));
    const source = sources.get(session.agent);
    if (author !== undefined) return true;
    return !commit || !source || !hasRead(store.repository, { ...session, commit }, source, session.files);
  });
  return { due, cleaned: sessions.length - wanted.length };
}

function count(outcome: Outcome, result: ImportResult): void {
  if (outcome.status === 'failed') return void result.failed.push(outcome.file);
  result[outcome.status] += 1;
  if (outcome.misread) result.not_understood.push(outcome.misread);
  result.skipped_lines += outcome.skipped;
}

async function workInThreads(script: string, workerData: ThreadData, report: Report): Promise<void> {
  using _ = tuneV8([
    // Records come in many shapes, so each thread optimises the same code again and again. Less inlining makes that cheap.
    ['--max-inlined-bytecode-size-cumulative=100', '--max-inlined-bytecode-size-cumulative=920'],
    // For the same reason, only code that has run for longer is optimised.
    ['--interrupt-budget=400000', '--interrupt-budget=67584'],
    // Left to itself, V8 lets each thread's garbage grow to several times what is in use.
    ['--min-semi-space-size=4', '--min-semi-space-size=0'],
    ['--max-semi-space-size=4', '--max-semi-space-size=0'],
    ['--initial-old-space-size=24', '--initial-old-space-size=0'],
    ['--heap-growing-percent=40', '--heap-growing-percent=0'],
    // This thread's heap is set up already, and can only be kept from growing.
    ['--semi-space-growth-factor=1', '--semi-space-growth-factor=2'],
  ]);
  const length = Math.min(MAX_THREADS, availableParallelism(), workerData.job.batches.length);
  const work = async (): Promise<void> => {
    const worker = new Worker(script, { workerData });
    for await (const [outcomes] of on(worker, 'message', { close: ['exit'] })) {
      await report(outcomes as Outcome[]);
      worker.postMessage('taken');
    }
  };
  await Promise.all(Array.from({ length }, work));
}
