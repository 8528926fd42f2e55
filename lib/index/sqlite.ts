// The order of these imports matters: SQLite starts as it is imported, and must do so under the flags.
import { restoreFlags } from './wasm-flags.ts';
import sqlite from 'node-sqlite3-wasm';

restoreFlags();

export const { Database: Connection } = sqlite;
