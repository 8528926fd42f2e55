import * as v from 'valibot';
import { groupBy } from '../../support/collections.ts';
import type { Database } from '../../support/sqlite/database.ts';
import type { Tables } from './tables.ts';

const ThreadRow = v.object({
  id: v.string(),
  /** The session that a person started. */
  root: v.string(),
  directory: v.string(),
  title: v.nullable(v.string()),
  /** The first message of an undo that can still be redone. */
  undone: v.nullable(v.string()),
  time_created: v.number(),
  /** Of the session or of its last message, whichever is later. */
  time_updated: v.number(),
  /** How many messages are its own. A fork's copies are older than the fork. */
  messages: v.number(),
});

/** What the agent calls a session: a person's conversation or a subagent's, in the tables of one version. */
export interface Thread extends v.InferOutput<typeof ThreadRow> {
  readonly tables: Tables;
}

/** The threads of every session, or only of `sessionId`, by session. */
export function findThreads(
  database: Database,
  versions: readonly Tables[],
  sessionId?: string,
): Map<string, Thread[]> {
  const threads = versions.flatMap((tables) => {
    const { sessions, messages } = tables;
    const sql = `
      WITH RECURSIVE family (root, id) AS (
        SELECT id, id FROM ${sessions} WHERE parent_id IS NULL ${sessionId === undefined ? '' : 'AND id = ?'}
        UNION SELECT root, child.id FROM family JOIN ${sessions} child ON child.parent_id = family.id
      )
      SELECT id, root, directory, title, time_created,
        iif(json_valid(revert), revert ->> 'messageID', NULL) AS undone,
        max(time_updated, ifnull((
          SELECT time_updated FROM ${messages} WHERE session_id = own.id ORDER BY time_created DESC, id DESC LIMIT 1
        ), 0)) AS time_updated,
        (SELECT count(*) FROM ${messages} WHERE session_id = own.id AND time_created >= own.time_created) AS messages
      FROM family JOIN ${sessions} own USING (id)`;
    return database.all(ThreadRow, sql, sessionId === undefined ? [] : [sessionId]).map((row) => ({ ...row, tables }));
  });
  return groupBy(threads, ({ root }) => root);
}

/** The session that a fork was made from: the first to have held the last message that the fork copied. */
export function originOf(database: Database, { id, time_created, tables: { messages } }: Thread): string | undefined {
  const lastCopy = `SELECT max(time_created) FROM ${messages} WHERE session_id = ? AND time_created < ?`;
  const [copiedAt] = database.column(v.nullable(v.number()), lastCopy, [id, time_created]);
  if (!copiedAt) return undefined;
  const holder = `SELECT session_id FROM ${messages} WHERE time_created = ? AND session_id <> ? ORDER BY id LIMIT 1`;
  return database.column(v.string(), holder, [copiedAt, id])[0];
}
