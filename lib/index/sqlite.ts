// The order of these imports matters: SQLite starts as it is imported, and must do so under the flags.
import { wasmFlags } from './wasm-flags.ts';
import sqlite from 'node-sqlite3-wasm';

wasmFlags[Symbol.dispose]();

export const { Database: Connection } = sqlite;
