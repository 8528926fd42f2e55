import * as v from 'valibot';
import { MAX_LINE_BYTES } from '../../model/limits.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { Database } from '../../support/sqlite/database.ts';
import type { Draft } from '../agent.ts';
import type { Fields } from './messages.ts';

/** The columns that every version's table of messages has, less the message itself. */
export const MessageRow = v.object({
  id: v.string(),
  session_id: v.string(),
  time_created: v.number(),
});
export type MessageRow = v.InferOutput<typeof MessageRow>;

export interface MessageRead {
  /** Those with no time are of the moment when the message was made. */
  readonly drafts: readonly Draft[];
  readonly model?: string;
  /** A model call, which starts only once all that came before it is written. */
  readonly isAnswer?: boolean;
  /** The agent may still add to it. */
  readonly isOpen?: boolean;
}

/** Where one version of the agent keeps its conversations, and how to read them. */
export interface Tables {
  readonly sessions: string;
  readonly messages: string;
  read(rows: RowReader, row: MessageRow, inSubagent: boolean): MessageRead;
}

const DataRow = v.looseObject({ data: v.nullable(v.string()) });

/** Selects the column `data`, unless it is too large. SQLite knows a value's length without reading it. */
export const DATA = `iif(octet_length(data) <= ${MAX_LINE_BYTES}, data, NULL) AS data`;

/** Reads rows that hold JSON, and counts their size and those that it must leave out. */
export class RowReader {
  readonly database: Database;
  /** The names of the database's tables. */
  readonly tables: ReadonlySet<string>;
  bytes = 0;
  skipped = 0;

  constructor(database: Database) {
    this.database = database;
    this.tables = new Set(database.column(v.string(), "SELECT name FROM history.sqlite_schema WHERE type = 'table'"));
  }

  /** The object in each row's `data`, with the other columns added. */
  objects(sql: string, values: (string | number)[]): Fields[] {
    return this.database.all(DataRow, sql, values).flatMap(({ data, ...columns }) => {
      this.bytes += data?.length ?? 0;
      const fields = tryParseJson(data ?? undefined);
      if (!isObject(fields)) this.skipped += 1;
      return isObject(fields) ? [{ ...fields, ...columns }] : [];
    });
  }
}
