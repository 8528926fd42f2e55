// The order of these imports matters: SQLite starts as it is imported, and must do so under the flags.
import { whileLoading } from './wasm-flags.ts';
import sqlite from 'node-sqlite3-wasm';

whileLoading[Symbol.dispose]();

export const { Database: Connection } = sqlite;
export { withQuickWasm } from './wasm-flags.ts';
