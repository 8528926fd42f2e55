import * as v from 'valibot';
import type { Database } from '../../support/sqlite/database.ts';
import type { Draft } from '../agent.ts';
import { tryParse } from '../payload.ts';
import type { Cursor, ReadRequest, ReadResult, Transcript, TranscriptSource } from '../source.ts';
import { isDatabase, readDatabase, versionOfDatabase } from './read.ts';

/** A session in a database. Its `size` or `modifiedAt` changes whenever it has something new. */
export type ListedSession = Omit<Transcript, 'path'>;

export interface SessionRead extends Pick<ReadResult, 'cursor' | 'bytes' | 'skipped' | 'hasMore'> {
  readonly session: ListedSession;
  readonly drafts: readonly Draft[];
}

/**
 * What `sqliteSource` needs to know about one agent's database. That also holds the agent's credentials, so the queries
 * name only the tables of the conversation. A method may be run again, and changes nothing outside its result.
 */
export interface SqliteFormat extends Pick<TranscriptSource, 'reader' | 'lagMs' | 'locate'> {
  /** Undefined for another program's database. With `quick`, also for one that may be another agent's. */
  list(database: Database, options: { readonly path: string; readonly quick: boolean }): ListedSession[] | undefined;
  /** Undefined if the database lacks the session. */
  read(database: Database, request: ReadRequest): SessionRead | undefined;
}

/** `version` is that of the session, once it has been read to its end. */
const SavedCursor = v.object({ version: v.optional(v.string()), place: v.unknown() });

const versionOfSession = ({ size, modifiedAt }: ListedSession): string => `${size} ${modifiedAt}`;
const parseCursor = (cursor: Cursor): v.InferOutput<typeof SavedCursor> | undefined => tryParse(SavedCursor, cursor);

/** The source for an agent that keeps all its sessions in one SQLite database. */
export function sqliteSource(format: SqliteFormat): TranscriptSource {
  const ask = async <Answer>(path: string, query: (database: Database) => Answer): Promise<Answer | undefined> =>
    isDatabase(path) ? readDatabase(path, query) : undefined;

  return {
    reader: format.reader,
    lagMs: format.lagMs,
    locate: format.locate,
    isCandidate: (path) => /\.(?:db|sqlite3?)$/i.test(path),
    isStray: (path) => isDatabase(path),
    versionOf: versionOfDatabase,

    async list(path, { quick }) {
      const sessions = await ask(path, (database) => format.list(database, { path, quick }));
      return sessions?.map((session) => ({ ...session, path }));
    },

    hasChanged: (transcript, cursor) => parseCursor(cursor)?.version !== versionOfSession(transcript),

    async read(request, take) {
      const cursor = parseCursor(request.cursor)?.place;
      const read = await ask(request.path, (database) => format.read(database, { ...request, cursor }));
      if (!read) return undefined;
      const { session, drafts, cursor: place, ...result } = read;
      for (const draft of drafts) take(draft, session.cwd);
      return { ...result, cursor: { version: result.hasMore ? undefined : versionOfSession(session), place } };
    },
  };
}
