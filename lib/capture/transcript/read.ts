import { fstatSync } from 'node:fs';
import type { Draft } from '../../agents/agent.ts';
import type { TranscriptFormat } from '../../agents/transcript.ts';
import type { Repository } from '../../git/repository.ts';
import type { RedactedEvent } from '../../model/event.ts';
import type { Deduplicator } from '../deduplicate/deduplicator.ts';
import { stamp, type Witness } from '../stamp.ts';
import { advance, openCursor, type Cursor, type Reading } from './cursor.ts';
import { projectFilter } from './project.ts';
import { RecordedRoots } from './recorded-roots.ts';
import { withTranscript } from './sample.ts';

export interface TranscriptJob extends Omit<Witness, 'source'> {
  readonly repository: Repository;
  readonly format: TranscriptFormat;
  readonly cursors: Readonly<Record<string, Cursor | null>>;
  readonly ledger: Deduplicator;
  readonly author: string | undefined;
  /** Take turns wherever they ran, not only those in this repository. */
  readonly anyProject: boolean;
}

export interface TranscriptRead extends Reading {
  /** What the ledger did not have. */
  readonly records: RedactedEvent[];
  readonly cursors: Record<string, Cursor | null>;
}

/** One seal reads this much, which bounds its memory and the size of a segment. A longer backlog takes several. */
const BUDGET_BYTES = 16 * 1024 * 1024;

/** Reads what is new in a session's transcripts, and in their companions, into its ledger. */
export function readTranscripts(job: TranscriptJob): TranscriptRead {
  const { format, ledger, session } = job;
  const cursors = { ...job.cursors };
  const records: RedactedEvent[] = [];
  const total = { bytes: 0, skipped: 0, hasMore: false };
  const isHere = job.anyProject ? () => true : projectFilter(job.repository, job.roots);
  const paths = new Set(Object.keys(cursors));

  for (const path of paths) {
    if (total.hasMore) break;
    withTranscript(path, (fd) => {
      const cursor = openCursor({ fd, path }, format, session.id, cursors[path]);
      if (!cursor) return;
      const witnessOf = witnesses(job, cursor);
      cursor.modifiedAt = fstatSync(fd).mtimeMs;
      const createdAt = new Date(cursor.modifiedAt).toISOString();
      const reading = advance(fd, cursor, format, BUDGET_BYTES - total.bytes, (draft) => {
        const record =
          draft.project === undefined || isHere(draft.project)
            ? ledger.add(stamp(completed(draft, job), witnessOf(draft), createdAt))
            : undefined;
        if (record) records.push(record);
      });
      Object.assign(total, {
        ...reading,
        bytes: total.bytes + reading.bytes,
        skipped: total.skipped + reading.skipped,
      });
      cursors[path] = cursor;
      for (const companion of format.companions?.(path) ?? []) paths.add(companion);
    });
  }
  return { ...total, records, cursors };
}

/** Adds what the record's own line cannot know. */
function completed(draft: Draft, { ledger, author }: TranscriptJob): Draft {
  const { id = '', kind } = draft;
  const guard = kind === 'tool-use' ? ledger.guardOf(id) : undefined;
  if (guard) return { ...draft, guard };
  return kind === 'prompt' && author && !ledger.knows(id) ? { ...draft, git: { ...draft.git, author } } : draft;
}

/** Each draft's witness, whose roots are those of the place where the transcript was recorded. */
function witnesses(
  { repository, session, roots, redactor }: TranscriptJob,
  { cwd }: Cursor,
): (draft: Draft) => Witness {
  const usual: Witness = { session, source: 'transcript', roots, redactor };
  const recorded = new RecordedRoots(repository.workTree, roots, cwd);
  return (draft) => (draft.paths?.length ? { ...usual, roots: recorded.of(draft.paths, draft.cwd) } : usual);
}
