import type { Draft } from '../../agents/agent.ts';
import type { Cursor, TakeDraft, TranscriptSource } from '../../agents/source.ts';
import type { Repository } from '../../git/repository.ts';
import type { RedactedEvent } from '../../model/event.ts';
import type { Deduplicator } from '../deduplicate/deduplicator.ts';
import { stamp, type StampContext } from '../stamp.ts';
import { projectFilter } from './project.ts';
import { RecordedRoots } from './recorded-roots.ts';

export interface TranscriptJob extends Omit<StampContext, 'source'> {
  readonly repository: Repository;
  readonly deduplicator: Deduplicator;
  readonly author: string | undefined;
  /** Take turns wherever they ran, not only those in this repository. */
  readonly anyProject: boolean;
}

export interface TranscriptRead {
  /** What the session did not have. */
  readonly records: RedactedEvent[];
  readonly cursors: Record<string, Cursor>;
  /** For each path that was read to its end, its version as reading began. */
  readonly versions: Record<string, string | undefined>;
  skipped: number;
  hasMore: boolean;
}

/** One seal reads this much, which bounds its memory and the size of a segment. A longer backlog takes several. */
const BUDGET_BYTES = 16 * 1024 * 1024;

/** Reads a session's transcripts, and their companions, on from these cursors. With no source, it reads nothing. */
export async function readTranscripts(
  source: TranscriptSource | undefined,
  cursors: Readonly<Record<string, Cursor>>,
  job: TranscriptJob,
): Promise<TranscriptRead> {
  const read: TranscriptRead = { records: [], cursors: { ...cursors }, versions: {}, skipped: 0, hasMore: false };
  const paths = new Set(Object.keys(cursors));
  let budget = BUDGET_BYTES;
  for (const path of paths) {
    if (!source || read.hasMore) break;
    const version = source.versionOf(path);
    const request = { path, sessionId: job.session.id, cursor: cursors[path], budget };
    const result = await source.read(request, collectInto(read.records, job, source));
    if (!result?.hasMore) read.versions[path] = version;
    if (!result) continue;
    budget -= result.bytes;
    read.cursors[path] = result.cursor;
    read.skipped += result.skipped;
    read.hasMore = result.hasMore;
    for (const companion of result.companions ?? []) paths.add(companion);
  }
  return read;
}

/** Stamps the drafts of one transcript, and keeps the records that add something to the session. */
function collectInto(records: RedactedEvent[], job: TranscriptJob, { reader }: TranscriptSource): TakeDraft {
  const { repository, session, roots, redactor, deduplicator } = job;
  const isHere = job.anyProject ? () => true : projectFilter(repository, roots);
  const usual: StampContext = { session, source: 'transcript', roots, redactor };
  const now = new Date().toISOString();
  let recorded: RecordedRoots | undefined;
  return (draft, startedIn) => {
    if (draft.project !== undefined && !isHere(draft.project)) return;
    recorded ??= new RecordedRoots(repository.workTree, roots, startedIn);
    const context = draft.paths?.length ? { ...usual, roots: recorded.of(draft.paths, draft.cwd) } : usual;
    const record = deduplicator.add(stamp(Object.assign(completed(draft, job), { reader }), context, now));
    if (record) records.push(record);
  };
}

/** Adds what the transcript cannot know: the guard on the start of a call, and the author of a prompt. */
function completed(draft: Draft, { deduplicator, author }: TranscriptJob): Draft {
  const { id = '', kind } = draft;
  const guard = kind === 'tool-use' ? deduplicator.guardOf(id) : undefined;
  if (guard) return { ...draft, guard };
  return kind === 'prompt' && author && !deduplicator.knows(id) ? { ...draft, git: { ...draft.git, author } } : draft;
}
