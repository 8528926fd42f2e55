import type { Database as Connection, Statement } from 'node-sqlite3-wasm';
import * as v from 'valibot';
import { cached } from '../collections.ts';

export type Value = string | number | boolean | Uint8Array | null;
export type Values = Value[] | Record<string, Value>;

type Sqlite = typeof import('./sqlite.ts');

/** A column that holds JSON. Captured text is stored so, because SQLite would cut a plain string at a NUL. */
export function json<Schema extends v.GenericSchema>(schema: Schema): v.GenericSchema<string, v.InferOutput<Schema>> {
  return v.pipe(v.string(), v.parseJson(), schema);
}

/** Whether SQLite refused something, or gave a row of the wrong shape. */
export function isDatabaseError(error: unknown): boolean {
  return error instanceof Error && (error.name === 'SQLite3Error' || v.isValiError(error));
}

/** An SQLite database whose rows are parsed, and whose statements are each prepared once. */
export class Database implements Disposable {
  readonly #sqlite: Sqlite;
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();
  readonly #onWritten: (() => void) | undefined;
  #isWriting = false;

  private constructor(sqlite: Sqlite, path: string, onWritten?: () => void) {
    using _ = sqlite.withQuickWasm();
    this.#sqlite = sqlite;
    this.#connection = new sqlite.Connection(path);
    this.#onWritten = onWritten;
  }

  /** `onWritten` is called each time that a write is whole and on the disk. */
  static async open(path: string, onWritten?: () => void): Promise<Database> {
    return new Database(await import('./sqlite.ts'), path, onWritten);
  }

  all<Row extends v.GenericSchema>(row: Row, sql: string, values?: Values): v.InferOutput<Row>[] {
    return v.parse(v.array(row), this.#rows(sql, values));
  }

  /** The one column of each row. */
  column<Cell extends v.GenericSchema>(cell: Cell, sql: string, values?: Values): v.InferOutput<Cell>[] {
    return v.parse(v.array(cell), this.#rows(sql, values).flatMap(Object.values));
  }

  /** Runs `ask` as one transaction. SQLite would otherwise lock the file again for each of its queries. */
  read<Result>(ask: () => Result): Result {
    this.#rows('BEGIN');
    try {
      return ask();
    } finally {
      this.#rows('COMMIT');
    }
  }

  /** Runs `change` as one transaction. Only it may call `run`, `insert` and `define`. */
  write(change: () => void): void {
    this.#writing(() => {
      this.#connection.exec('PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; BEGIN');
      change();
      this.#connection.exec('COMMIT');
    });
  }

  /** Gives the id of the row that it added, if any. */
  run(sql: string, values?: Values): number {
    return Number(this.#prepared(sql).run(values).lastInsertRowid);
  }

  /** Every row has the same columns in the same order. */
  insert(table: string, rows: readonly Record<string, Value>[]): void {
    const columns = Object.keys(rows[0] ?? {});
    // The library encodes a string a character at a time, so long texts go in as bytes.
    const isLong = columns.map((column) => rows.some((row) => isLongText(row[column])));
    const places = isLong.map((long) => (long ? 'CAST(? AS TEXT)' : '?'));
    const sql = `INSERT OR REPLACE INTO ${table} (${columns.join()}) VALUES (${places.join()})`;
    const bound = (value: Value, index: number): Value =>
      isLong[index] && typeof value === 'string' ? Buffer.from(value) : value;
    for (const row of rows) this.run(sql, Object.values(row).map(bound));
  }

  define(tables: string): void {
    this.#connection.exec(tables);
  }

  /** Writes a new file of the rows alone. Deleting a row zeroes it, but not the copies left when it moved between pages. */
  copyTo(path: string): void {
    this.#writing(() => this.run('VACUUM INTO ?', [path]));
  }

  [Symbol.dispose](): void {
    using _ = this.#sqlite.withQuickWasm();
    for (const statement of this.#statements.values()) {
      try {
        statement.finalize();
      } catch (error) {
        // Finalizing repeats the statement's last error, which has been thrown already.
        if (!isDatabaseError(error)) throw error;
      }
    }
    this.#connection.close();
  }

  #rows(sql: string, values?: Values): object[] {
    using _ = this.#isWriting ? undefined : this.#sqlite.withQuickWasm();
    return this.#prepared(sql).all(values);
  }

  #writing(change: () => void): void {
    using _ = this.#sqlite.withQuickWasm();
    this.#isWriting = true;
    try {
      // A journal would be a second file with captured text, and a torn index is simply built again.
      this.#connection.exec('PRAGMA journal_mode = OFF');
      change();
    } finally {
      this.#isWriting = false;
    }
    this.#onWritten?.();
  }

  #prepared(sql: string): Statement {
    return cached(this.#statements, sql, () => this.#connection.prepare(sql));
  }
}

function isLongText(value: Value | undefined): boolean {
  return typeof value === 'string' && value.length > 200;
}
