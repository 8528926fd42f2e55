import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { realpathSync } from 'node:fs';
import type { Draft } from '../../agents/agent.ts';
import { exceptRebuilt } from '../../agents/rebuilt.ts';
import type { ReaderMemory, TranscriptFormat } from '../../agents/transcript.ts';
import { timeOf } from '../stamp.ts';
import { bytesBetween, readLines } from './lines.ts';
import { identifyTranscript } from './sample.ts';

/** Where reading one transcript has come to. */
export interface Cursor {
  offset: number;
  /** Two bytes of a hash of what precedes `offset`: enough to notice a rewritten file, too few to guess its text. */
  check: string;
  /** When the file had last been written, in milliseconds, as reading began. */
  modifiedAt?: number;
  /** How many lines have been read. */
  seq: number;
  /** The latest time seen, for records that have none. */
  at?: string;
  readonly memory: ReaderMemory;
  /** Where the session was started. */
  readonly cwd?: string;
}

export interface Reading {
  readonly bytes: number;
  /** Lines that were torn or too long. */
  readonly skipped: number;
  /** Reading stopped at its budget, not at the end. */
  readonly hasMore: boolean;
}

const CHECKED_BYTES = 256;

/**
 * A copy of `saved` if it still fits the file, or else a cursor at its start. A payload can name any path,
 * so a file that is not this session's own gets none.
 */
export function openCursor(
  { fd, path }: { fd: number; path: string },
  format: TranscriptFormat,
  sessionId: string,
  saved?: Cursor | null,
): Cursor | undefined {
  const resumed = saved && saved.check === checkAt(fd, saved.offset) ? structuredClone(saved) : undefined;
  // A fork's file holds only its origin's records until the fork says something, and is the fork's from then on.
  const isNamed = basename(realpathSync.native(path), '.jsonl') === sessionId;
  if (resumed && isNamed) return resumed;
  const identity = identifyTranscript(path, [format]);
  if (!isNamed && identity?.sessionId !== sessionId) return undefined;
  return resumed ?? { offset: 0, check: checkAt(fd, 0), seq: 0, memory: {}, cwd: identity?.cwd };
}

/** Hands each new draft to `take` and moves the cursor on, through about `budget` bytes at most. */
export function advance(
  fd: number,
  cursor: Cursor,
  format: TranscriptFormat,
  budget: number,
  take: (draft: Draft) => void,
): Reading {
  const start = cursor.offset;
  let skipped = 0;
  for (const { record, end } of readLines(fd, start, format)) {
    const seq = ++cursor.seq;
    cursor.offset = end;
    const drafts = record === undefined ? undefined : tryRead(format, record, seq, cursor.memory);
    if (!drafts) skipped += 1;
    for (const [index, draft] of (drafts ?? []).entries()) {
      cursor.at = timeOf(draft.at) ?? cursor.at;
      take(Object.assign(draft, { at: cursor.at, seq: seq + Math.min(index, 127) / 128 }));
    }
    if (end - start >= budget) break;
  }
  cursor.check = checkAt(fd, cursor.offset);
  return { bytes: cursor.offset - start, skipped, hasMore: cursor.offset - start >= budget };
}

/** One record that a reader cannot cope with, such as one nested beyond the stack, must not hold up the rest. */
function tryRead(format: TranscriptFormat, record: unknown, seq: number, memory: ReaderMemory): Draft[] | undefined {
  try {
    return exceptRebuilt(record, format.read(record, seq, memory), memory);
  } catch {
    return undefined;
  }
}

function checkAt(fd: number, offset: number): string {
  return hash('sha1', bytesBetween(fd, Math.max(0, offset - CHECKED_BYTES), offset)).slice(0, 4);
}
