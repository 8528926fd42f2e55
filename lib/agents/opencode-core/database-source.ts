import * as v from 'valibot';
import { forkDrafts } from '../forked.ts';
import { shortCheck } from '../jsonl/check.ts';
import { tryParse } from '../payload.ts';
import type { ReadRequest, TranscriptSource } from '../source.ts';
import { sqliteSource, type ListedSession, type SessionRead } from '../sqlite/source.ts';
import { databasesOf } from './home.ts';
import { READER, titleDrafts } from './messages.ts';
import { RowReader, type Tables } from './tables.ts';
import { readThread, ThreadCursor } from './thread-reader.ts';
import { findThreads, originOf, type Thread } from './threads.ts';

export interface DatabaseFormat {
  readonly program: string;
  /** The tables of each of its versions, the oldest first. */
  readonly versions: readonly Tables[];
  /** Tells its database from that of a program with the same tables of conversations. */
  isOwn(path: string, tables: ReadonlySet<string>): boolean;
}

const SessionCursor = v.object({ threads: v.record(v.string(), ThreadCursor), title: v.optional(v.string()) });

/** A guess, since the true size of a session would take reading it. */
const BYTES_PER_MESSAGE = 16 * 1024;

export function databaseSource(format: DatabaseFormat): TranscriptSource {
  const versionsIn = ({ tables }: RowReader): Tables[] =>
    format.versions.filter(({ sessions, messages }) => tables.has(sessions) && tables.has(messages));

  return sqliteSource({
    reader: READER,
    locate: (env) => databasesOf(format.program, env),

    list(database, { path, quick }) {
      const rows = new RowReader(database);
      const versions = versionsIn(rows);
      if (versions.length === 0 || (quick && !format.isOwn(path, rows.tables))) return undefined;
      return [...findThreads(database, versions).values()].map(listed).filter(({ size }) => size > 0);
    },

    read(database, request) {
      const rows = new RowReader(database);
      return readSession(rows, versionsIn(rows), request);
    },
  });
}

/** The session's own row, from the version that wrote it last. */
function rootOf(threads: readonly Thread[]): Thread {
  return threads.filter(({ id, root }) => id === root).reduce((a, b) => (b.time_updated > a.time_updated ? b : a));
}

function listed(threads: readonly Thread[]): ListedSession {
  const { id, directory } = rootOf(threads);
  return {
    sessionId: id,
    cwd: directory || undefined,
    size: threads.reduce((sum, { messages }) => sum + messages * BYTES_PER_MESSAGE, 0),
    modifiedAt: threads.reduce((latest, { time_updated }) => Math.max(latest, time_updated), 0),
  };
}

function readSession(rows: RowReader, versions: readonly Tables[], request: ReadRequest): SessionRead | undefined {
  const threads = findThreads(rows.database, versions, request.sessionId).get(request.sessionId);
  if (!threads) return undefined;
  const saved = tryParse(SessionCursor, request.cursor);
  const [root, cursors] = [rootOf(threads), { ...saved?.threads }];
  let drafts = saved ? [] : forkDrafts(originOf(rows.database, root), root.time_created);
  let hasMore = false;
  for (const thread of threads) {
    const key = `${thread.tables.sessions} ${thread.id}`;
    const earlierMessages = versions[versions.indexOf(thread.tables) - 1]?.messages;
    const read = readThread(rows, { thread, cursor: cursors[key], budget: request.budget, earlierMessages });
    [drafts, cursors[key], hasMore] = [drafts.concat(read.drafts), read.cursor, read.hasMore];
    if (hasMore) break;
  }
  const title = shortCheck(root.title ?? '');
  if (title !== saved?.title) drafts.push(...titleDrafts(root.title, root.time_updated));
  const { bytes, skipped } = rows;
  return { session: listed(threads), drafts, cursor: { threads: cursors, title }, bytes, skipped, hasMore };
}
