import * as v from 'valibot';
import type { Draft } from '../agent.ts';
import { unlessTooDeep } from '../jsonl/too-deep.ts';
import { MessageRow, type MessageRead, type RowReader } from './tables.ts';
import type { Thread } from './threads.ts';
import { markUndo, settleUndo, UndoMemory } from './undo.ts';

/** Messages are in order of their time, and then of their id. */
const Position = v.tuple([v.number(), v.string()]);
type Position = v.InferOutput<typeof Position>;

export const ThreadCursor = v.object({
  /** The messages up to this one are finished and have been read. */
  after: Position,
  /** The version of the thread, once it has been read to its end. */
  version: v.optional(v.string()),
  undo: UndoMemory,
});
export type ThreadCursor = v.InferOutput<typeof ThreadCursor>;

export interface ThreadRead {
  readonly drafts: readonly Draft[];
  readonly cursor: ThreadCursor;
  readonly hasMore: boolean;
}

export interface ThreadRequest {
  readonly thread: Thread;
  readonly cursor: ThreadCursor | undefined;
  /** Reading stops once `rows` has given this many bytes. */
  readonly budget: number;
  /** The table of messages that an earlier version left in the database. */
  readonly earlierMessages: string | undefined;
}

const PAGE = 200;

/** Reads a thread's messages on from the cursor. One that is unfinished is read again when the thread changes. */
export function readThread(rows: RowReader, request: ThreadRequest): ThreadRead {
  const { thread, budget } = request;
  const version = `${thread.messages} ${thread.time_updated} ${thread.undone}`;
  const cursor = request.cursor ?? { after: [0, ''], undo: { prompts: [] } };
  if (cursor.version === version) return { drafts: [], cursor, hasMore: false };

  const { undo } = cursor;
  const subagent = thread.id === thread.root ? undefined : thread.id;
  const drafts = undoneSince(rows, request, cursor);
  let last = cursor.after;
  let beforeOpen: Position | undefined;
  for (const row of messagesAfter(rows, request, last)) {
    if (rows.bytes >= budget && !beforeOpen && last !== cursor.after)
      return { drafts, cursor: { after: last, undo }, hasMore: true };
    const read = readOrSkip(rows, thread, row);
    const isCopy = row.time_created < thread.time_created;
    for (const draft of read.drafts) {
      const at = draft.at ?? row.time_created;
      // A fork's copies are left out, and taken back where 0.1.0 recorded them.
      if (isCopy) drafts.push({ id: draft.id, kind: 'retracted', at });
      else drafts.push({ subagent, model: read.model, cwd: thread.directory, ...draft, at });
      if (draft.kind === 'prompt' && !isCopy && !undo.prompts.includes(row.id)) undo.prompts.push(row.id);
    }
    if (read.isAnswer) beforeOpen = undefined;
    if (read.isOpen) beforeOpen ??= last;
    last = [row.time_created, row.id];
  }
  drafts.push(...markUndo(undo, thread.undone, thread.time_updated));
  return { drafts, cursor: { after: beforeOpen ?? last, version, undo }, hasMore: false };
}

function readOrSkip(rows: RowReader, { id, root, tables }: Thread, row: MessageRow): MessageRead {
  const read = unlessTooDeep(() => tables.read(rows, row, id !== root));
  if (!read) rows.skipped += 1;
  return read ?? { drafts: [] };
}

function undoneSince(rows: RowReader, request: ThreadRequest, { after, undo }: ThreadCursor): Draft[] {
  const { undone, time_updated, tables } = request.thread;
  const [next] = messagesAfter(rows, request, after);
  const exists = (id: string): boolean =>
    rows.database.column(v.number(), `SELECT 1 FROM ${tables.messages} WHERE id = ?`, [id]).length > 0;
  return settleUndo(undo, { undone, at: next?.time_created ?? time_updated }, exists);
}

function* messagesAfter(
  { database }: RowReader,
  { thread, earlierMessages }: ThreadRequest,
  start: Position,
): Generator<MessageRow> {
  // A migration keeps each message's time, but not the ids of its parts, by which its events are known.
  const original = `SELECT 1 FROM ${earlierMessages} WHERE session_id = own.session_id AND time_created = own.time_created`;
  const sql = `SELECT id, session_id, time_created FROM ${thread.tables.messages} own
    WHERE session_id = ? AND (time_created, id) > (?, ?) ${earlierMessages ? `AND NOT EXISTS (${original})` : ''}
    ORDER BY time_created, id LIMIT ${PAGE}`;
  for (let after = start; ;) {
    const page = database.all(MessageRow, sql, [thread.id, ...after]);
    yield* page;
    const last = page[PAGE - 1];
    if (!last) return;
    after = [last.time_created, last.id];
  }
}
