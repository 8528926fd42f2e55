import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { tryParse } from '../payload.ts';
import { exceptRebuilt } from '../rebuilt.ts';
import type { Cursor, ReadRequest, ReadResult, TakeDraft } from '../source.ts';
import { timeOf } from '../time.ts';
import { shortCheck } from './check.ts';
import type { Content } from './content.ts';
import type { GivenName, JsonlFormat, ReaderMemory } from './format.ts';
import { Keeper } from './keeper.ts';
import { readRecords } from './lines.ts';
import { identifyFile } from './sample.ts';
import { unlessTooDeep } from './too-deep.ts';

const Position = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const LineCursor = v.object({
  offset: Position,
  /** Tells whether the file has been rewritten since. */
  check: v.string(),
  /** When the file had last been written, in milliseconds, as reading began. */
  modifiedAt: v.optional(v.number()),
  /** The size of the file, if reading came to its end. */
  size: v.optional(Position),
  /** How many lines have been read. */
  seq: Position,
  /** How many of them gave conversation, and how many gave none and are of no known form. */
  understood: v.optional(Position, 0),
  unknown: v.optional(Position, 0),
  /** The latest time seen, for records that have none. */
  at: v.optional(v.string()),
  /** In a file that is rewritten, the latest draft's `seq`. */
  order: v.optional(v.number()),
  /** Tells whether the session has been given another name since. */
  name: v.optional(v.string()),
  memory: v.custom<ReaderMemory>(isObject),
  /** Where the session was started. */
  cwd: v.optional(v.string()),
});
type LineCursor = v.InferOutput<typeof LineCursor>;

const CONVERSATION = new Set(['prompt', 'reply', 'reasoning', 'notice', 'tool-use', 'housekeeping']);

/** Puts a sequel's records after those of the session's first file, whatever the clock did. */
const SEQUEL_MS = 1e12;

/** A few odd records are usual, and say nothing about the format. */
const FEWEST_UNKNOWN = 3;

export function parseCursor(saved: Cursor): LineCursor | undefined {
  return tryParse(LineCursor, saved);
}

/** A copy of the request's cursor if it still fits the file, or else one at its start; none for another session's file. */
export function openCursor(content: Content, format: JsonlFormat, request: ReadRequest): LineCursor | undefined {
  const { path, sessionId } = request;
  const saved = parseCursor(request.cursor);
  const resumed = saved && saved.check === content.checkAt(saved.offset) ? structuredClone(saved) : undefined;
  // A fork's file holds only its origin's records until the fork says something, and is the fork's from then on.
  const isNamed = basename(realpathSync.native(path), '.jsonl') === sessionId;
  if (resumed && isNamed) return resumed;
  const identity = identifyFile(content, format);
  if (!isNamed && identity?.sessionId !== sessionId) return undefined;
  return (
    resumed ?? {
      offset: 0,
      check: '',
      seq: 0,
      understood: 0,
      unknown: 0,
      memory: {},
      cwd: identity?.cwd,
      at: timeOf(identity?.at),
    }
  );
}

/** Hands each new draft to `take` and moves the cursor on, through about `budget` bytes at most. */
export function advance(
  content: Content,
  cursor: LineCursor,
  format: JsonlFormat,
  budget: number,
  take: TakeDraft,
): ReadResult {
  const { offset: start, memory } = cursor;
  let skipped = 0;
  cursor.modifiedAt = content.stats.mtimeMs;
  const isSequel = format.isSequel?.(content.path) ?? false;
  const keeper = new Keeper(content);
  for (const { record, end } of readRecords(content, start, format)) {
    keeper.turnTo(record, cursor.offset);
    const seq = ++cursor.seq;
    cursor.offset = end;
    const read = (): Draft[] => exceptRebuilt(record, format.read(record, seq, memory, content.path, keeper), memory);
    const drafts = record === undefined ? undefined : unlessTooDeep(read);
    if (!drafts) skipped += 1;
    else if (drafts.some(({ kind }) => CONVERSATION.has(kind))) cursor.understood += 1;
    else if (!format.isKnown(record)) cursor.unknown += 1;
    for (const [index, draft] of (drafts ?? []).entries()) {
      cursor.at = timeOf(draft.at) ?? cursor.at;
      const at = cursor.at ?? cursor.modifiedAt;
      const place = format.isRewritten ? nextOrder(cursor, at, isSequel) : seq + Math.min(index, 127) / 128;
      take(Object.assign(draft, { at, seq: place }), cursor.cwd);
    }
    if (end - start >= budget) break;
  }
  const bytes = cursor.offset - start;
  const hasMore = bytes >= budget;
  cursor.check = content.checkAt(cursor.offset);
  cursor.size = hasMore ? undefined : content.stats.size;
  return { cursor, bytes, skipped, hasMore, misread: misreadIn(cursor) };
}

/** The time in milliseconds, or just after the draft before if that is later. */
function nextOrder(cursor: LineCursor, at: string | number, isSequel: boolean): number {
  const time = new Date(at).getTime() + (isSequel ? SEQUEL_MS : 0);
  return (cursor.order = Math.max(time, (cursor.order ?? 0) + 1 / 128));
}

export function checkOfName(name: GivenName | undefined): string | undefined {
  return name && shortCheck(`${name.by} ${name.text}`);
}

/** Hands on a name that the cursor has not seen. It gets the latest record's time, as naming is no work on a session. */
export function takeName(name: GivenName | undefined, cursor: LineCursor, take: TakeDraft): void {
  const { at, cwd, order = 0, understood } = cursor;
  if (understood === 0 || cursor.name === checkOfName(name)) return;
  cursor.name = checkOfName(name);
  if (!name) return;
  take(
    {
      id: `title:${name.at}`,
      kind: 'title',
      text: name.text,
      reason: name.by,
      at,
      seq: Math.max(name.at, order + 1),
      project: cwd,
    },
    cwd,
  );
}

function misreadIn({ understood, unknown }: LineCursor): ReadResult['misread'] {
  const isMuch = unknown >= (understood === 0 ? 1 : Math.max(FEWEST_UNKNOWN, understood / 2));
  return isMuch ? { unknown, understood } : undefined;
}
