import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';

const SESSION = 'id TEXT PRIMARY KEY, parent_id, directory, title, revert, time_created, time_updated';
const MESSAGE = 'id TEXT PRIMARY KEY, session_id, time_created, time_updated';

/** The columns that libra reads, with the indexes that OpenCode has on them. */
const TABLES = `
  PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
  CREATE TABLE credential (value);
  CREATE TABLE session (${SESSION}); CREATE INDEX session_parent ON session (parent_id);
  CREATE TABLE session_v2 (${SESSION}); CREATE INDEX session_v2_parent ON session_v2 (parent_id);
  CREATE TABLE message (${MESSAGE}, data); CREATE INDEX message_order ON message (session_id, time_created, id);
  CREATE TABLE part (id TEXT PRIMARY KEY, message_id, data); CREATE INDEX part_order ON part (message_id, id);
  CREATE TABLE session_message (${MESSAGE}, type, data);
  CREATE INDEX session_message_order ON session_message (session_id, time_created, id);
  CREATE TABLE session_part (message_id, ordinal, data, PRIMARY KEY (message_id, ordinal));`;

export const TOKENS = { input: 70, output: 20, reasoning: 0, cache: { read: 30, write: 0 } };

/** The database of OpenCode or a fork of it. While it is open, the latest rows are only in its write-ahead log. */
export class History {
  time = Date.now() - 3_600_000;

  constructor(project, program = 'opencode') {
    this.directory = project.dir;
    this.path = join(project.home, '.local/share', program, `${program}.db`);
    mkdirSync(dirname(this.path), { recursive: true });
    this.database = new sqlite.Database(this.path);
    this.database.exec(TABLES);
  }

  put(table, row) {
    const values = Object.values(row).map((value) =>
      value instanceof Object ? JSON.stringify(value) : (value ?? null),
    );
    const sql = `INSERT OR REPLACE INTO ${table} (${Object.keys(row).join()}) VALUES (${values.map(() => '?').join()})`;
    this.database.run(sql, values);
  }

  /** Adds what `opencode export` prints. */
  putExport({ info: { id, directory, title, time }, messages }) {
    this.put('session', { id, directory, title, time_created: time.created, time_updated: time.updated });
    for (const { info, parts } of messages) this.putMessage(info, parts);
  }

  putMessage({ id, sessionID, ...data }, parts) {
    const { created, completed = created } = data.time;
    this.put('message', { id, session_id: sessionID, time_created: created, time_updated: completed, data });
    parts.forEach((part, index) => this.put('part', { id: part.id ?? `${id}_${index}`, message_id: id, data: part }));
    return id;
  }

  start(id, fields) {
    const time_created = (this.time += 1000);
    const title = 'New session - 2026-03-01T10:00:00.000Z';
    this.put('session', { id, directory: this.directory, title, time_created, time_updated: time_created, ...fields });
  }

  change(id, column, value) {
    const sql = `UPDATE session SET ${column} = ?, time_updated = ? WHERE id = ?`;
    this.database.run(sql, [value, (this.time += 1000), id]);
  }

  ask(sessionID, ...parts) {
    const created = (this.time += 1000);
    return this.putMessage({ id: `msg_${created}`, sessionID, role: 'user', time: { created } }, parts);
  }

  answer(sessionID, parts, fields) {
    const created = (this.time += 1000);
    const time = { created, completed: created + 500 };
    const message = { id: `msg_${created}`, sessionID, role: 'assistant', modelID: 'a-model', time, tokens: TOKENS };
    return this.putMessage({ ...message, ...fields }, parts);
  }

  /** Gives the id of the prompt. */
  turn(sessionID, prompt, reply = 'Done.') {
    const id = this.ask(sessionID, { type: 'text', text: prompt });
    this.answer(sessionID, [{ type: 'text', text: reply }]);
    return id;
  }

  [Symbol.dispose]() {
    this.database.close();
  }
}
