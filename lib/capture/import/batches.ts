import { IgnoredFiles } from '../../git/ignored.ts';
import { rowsAt } from '../../index/filler.ts';
import type { SessionRows } from '../../index/rows.ts';
import { isTombstone } from '../../model/summary.ts';
import type { Committed, SessionChange } from '../../store/commit.ts';
import { describeMisreading } from '../misread.ts';
import { sealSession, type Sealed, type SealOptions } from '../seal.ts';
import { noteVisit } from '../visits/visit.ts';
import { messageOf } from '../../model/errors.ts';
import { redactorFor } from '../../redact/repository.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import type { BadFile, FoundSession } from './discover.ts';
import { GroupCommit } from './group-commit.ts';

/** Work that any number of threads share. */
export interface Job {
  /** The sessions of a batch are sealed together. */
  readonly batches: readonly (readonly FoundSession[])[];
  /** In shared memory: the number of the first batch that no thread has taken. */
  readonly next: Int32Array;
  readonly options: Pick<SealOptions, 'anyProject' | 'author'>;
}

export type Outcome =
  | {
      readonly status: 'imported' | 'unchanged' | 'empty' | 'forgotten';
      readonly misread?: BadFile;
      readonly skipped: number;
      readonly rows: readonly SessionRows[];
    }
  | { readonly status: 'failed'; readonly file: BadFile };

/** Takes the outcomes of a batch. The next batch waits for it, so that they never pile up in memory. */
export type Report = (outcomes: readonly Outcome[]) => Promise<void>;

/**
 * Each batch starts git twice, which is slow from a large process, but it is held in memory and is lost to an
 * interruption. Batches get smaller towards the end, so that the threads finish together.
 */
const BATCH_BYTES = { least: 4 * 1024 * 1024, most: 6 * 1024 * 1024 };
const BATCH_SESSIONS = 250;

/** For less than this, starting threads takes longer than they save. */
const SMALL_JOB_BYTES = 8 * 1024 * 1024;

/** Indexing holds all of a session in memory, so a larger one is left to the first command that reads it. */
const LARGEST_INDEXED_BYTES = 24 * 1024 * 1024;

const bytesOf = ({ files }: FoundSession): number => files.reduce((sum, { size }) => sum + size, 0);
const totalBytes = (sessions: readonly FoundSession[]): number => sessions.reduce((sum, one) => sum + bytesOf(one), 0);

export function jobFor(sessions: readonly FoundSession[], options: Job['options']): Job {
  const batches: FoundSession[][] = [];
  let left = totalBytes(sessions);
  let room = 0;
  for (const session of sessions) {
    if (room < bytesOf(session) || batches.at(-1)?.length === BATCH_SESSIONS) {
      batches.push([]);
      room = Math.min(BATCH_BYTES.most, Math.max(BATCH_BYTES.least, left / 4));
    }
    batches.at(-1)?.push(session);
    room -= bytesOf(session);
    left -= bytesOf(session);
  }
  return { batches, next: new Int32Array(new SharedArrayBuffer(4)), options };
}

export function isSmall({ batches }: Job): boolean {
  const sessions = batches.flat();
  return sessions.length <= BATCH_SESSIONS && totalBytes(sessions) <= SMALL_JOB_BYTES;
}

/** Seals batch after batch until none is left. */
export async function workOn(store: TraceStore, job: Job, report: Report): Promise<void> {
  const redactor = redactorFor(store.repository.workTree, store.repository.env);
  using ignored = new IgnoredFiles(store.repository);
  const seal = async (session: FoundSession, group: GroupCommit): Promise<Outcome> => {
    const { agent, id, files, isForeign, visit } = session;
    const transcripts = files.map(({ path }) => path);
    try {
      if (visit) noteVisit(store.repository, { agent, id }, visit.startedIn);
      let last: (SessionChange & Committed) | undefined;
      const commit = async (change: SessionChange): Promise<Committed> => {
        const committed = await group.commit(change);
        last = { ...change, ...committed };
        return committed;
      };
      const options = { ...job.options, transcripts, isForeign, redactor, ignored, commit };
      const sealed = await sealSession(store, { agent, id }, options);
      return outcomeOf(sealed, last ? await rowsAfter(store, last) : []);
    } catch (error) {
      return { status: 'failed', file: { path: transcripts[0] ?? id, message: messageOf(error) } };
    } finally {
      group.leave();
    }
  };
  for (let batch; (batch = job.batches[Atomics.add(job.next, 0, 1)]);) {
    const group = new GroupCommit(store, batch.length);
    await report(await Promise.all(batch.map((session) => seal(session, group))));
  }
}

function outcomeOf({ records, skipped, misread, isEmpty, forgotten }: Sealed, rows: readonly SessionRows[]): Outcome {
  const file = misread && { path: misread.path, message: describeMisreading(misread) };
  if (file && records === 0 && (isEmpty || misread.understood === 0)) return { status: 'failed', file };
  const status = forgotten ? 'forgotten' : records > 0 ? 'imported' : isEmpty ? 'empty' : 'unchanged';
  return { status, skipped, misread: file, rows };
}

/** A session's first commit holds all its records, which are still in hand. Any other is read back. */
async function rowsAfter(store: TraceStore, sealed: SessionChange & Committed): Promise<SessionRows[]> {
  const { summary, commit, parents, records, segments } = sealed;
  if (isTombstone(summary)) return [];
  if (parents.length === 0) return rowsAt(commit, { summary, records, problems: [] });
  const blobs = await Promise.all(segments.map((oid) => store.checker.read(oid)));
  const bytes = blobs.reduce((sum, blob) => sum + (blob?.size ?? 0), 0);
  return bytes > LARGEST_INDEXED_BYTES ? [] : rowsAt(commit, await store.read({ ...summary, commit }));
}
