import { hash } from 'node:crypto';
import { fstatSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { tryParse } from '../payload.ts';
import { exceptRebuilt } from '../rebuilt.ts';
import type { Cursor, ReadRequest, ReadResult, TakeDraft } from '../source.ts';
import { timeOf } from '../time.ts';
import { bytesBetween } from './file.ts';
import type { JsonlFormat, ReaderMemory } from './format.ts';
import { readLines } from './lines.ts';
import { identifyFile } from './sample.ts';
import { unlessTooDeep } from './too-deep.ts';

const Position = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const LineCursor = v.object({
  offset: Position,
  /** Two bytes of a hash of what precedes `offset`: enough to notice a rewritten file, too few to guess its text. */
  check: v.string(),
  /** When the file had last been written, in milliseconds, as reading began. */
  modifiedAt: v.optional(v.number()),
  /** How many lines have been read. */
  seq: Position,
  /** The latest time seen, for records that have none. */
  at: v.optional(v.string()),
  memory: v.custom<ReaderMemory>(isObject),
  /** Where the session was started. */
  cwd: v.optional(v.string()),
});
type LineCursor = v.InferOutput<typeof LineCursor>;

const CHECKED_BYTES = 256;

export function parseCursor(saved: Cursor): LineCursor | undefined {
  return tryParse(LineCursor, saved);
}

/** A copy of the request's cursor if it still fits the file, or else one at its start; none for another session's file. */
export function openCursor(fd: number, format: JsonlFormat, request: ReadRequest): LineCursor | undefined {
  const { path, sessionId } = request;
  const saved = parseCursor(request.cursor);
  const resumed = saved && saved.check === checkAt(fd, saved.offset) ? structuredClone(saved) : undefined;
  // A fork's file holds only its origin's records until the fork says something, and is the fork's from then on.
  const isNamed = basename(realpathSync.native(path), '.jsonl') === sessionId;
  if (resumed && isNamed) return resumed;
  const identity = identifyFile(fd, path, format);
  if (!isNamed && identity?.sessionId !== sessionId) return undefined;
  return resumed ?? { offset: 0, check: checkAt(fd, 0), seq: 0, memory: {}, cwd: identity?.cwd };
}

/** Hands each new draft to `take` and moves the cursor on, through about `budget` bytes at most. */
export function advance(
  fd: number,
  cursor: LineCursor,
  format: JsonlFormat,
  budget: number,
  take: TakeDraft,
): ReadResult {
  const start = cursor.offset;
  let skipped = 0;
  cursor.modifiedAt = fstatSync(fd).mtimeMs;
  for (const { record, end } of readLines(fd, start, format)) {
    const seq = ++cursor.seq;
    cursor.offset = end;
    const drafts = record === undefined ? undefined : draftsOf(format, record, seq, cursor.memory);
    if (!drafts) skipped += 1;
    for (const [index, draft] of (drafts ?? []).entries()) {
      cursor.at = timeOf(draft.at) ?? cursor.at;
      const place = { at: cursor.at ?? cursor.modifiedAt, seq: seq + Math.min(index, 127) / 128 };
      take(Object.assign(draft, place), cursor.cwd);
    }
    if (end - start >= budget) break;
  }
  cursor.check = checkAt(fd, cursor.offset);
  const bytes = cursor.offset - start;
  return { cursor, bytes, skipped, hasMore: bytes >= budget };
}

function draftsOf(format: JsonlFormat, record: unknown, seq: number, memory: ReaderMemory): Draft[] | undefined {
  return unlessTooDeep(() => exceptRebuilt(record, format.read(record, seq, memory), memory));
}

function checkAt(fd: number, offset: number): string {
  return hash('sha1', bytesBetween(fd, Math.max(0, offset - CHECKED_BYTES), offset)).slice(0, 4);
}
