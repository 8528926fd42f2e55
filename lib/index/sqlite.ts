import { setFlagsFromString } from 'node:v8';

type Sqlite = typeof import('node-sqlite3-wasm');

/**
 * Left to itself, V8 checks all of SQLite before it runs any, and soon starts to optimise it, which the process then
 * waits for at exit. That would double the time of a short command. Long work still gets optimised code.
 */
const FLAGS = '--wasm-lazy-validation --wasm-tiering-budget=200000000';

export async function loadSqlite(): Promise<Sqlite> {
  setFlagsFromString(FLAGS);
  return (await import('node-sqlite3-wasm')).default;
}
