import * as v from 'valibot';
import { Checkpoint } from '../model/checkpoint.ts';
import { json, type Database } from '../support/sqlite/database.ts';

export interface CheckpointFilter {
  /** Only this session's. */
  readonly stem?: string;
  /** Only those whose id starts so. */
  readonly prefix?: string;
  readonly limit?: number;
}

const OF_SESSION = '(?1 IS NULL OR session = (SELECT id FROM sessions WHERE stem = ?1))';

/** The newest first. */
export function findCheckpoints(database: Database, { stem, prefix = '', limit }: CheckpointFilter): Checkpoint[] {
  const sql = `SELECT checkpoint FROM checkpoints WHERE ${OF_SESSION} AND instr(id, ?2) = 1 ORDER BY at DESC, id LIMIT ?3`;
  return database.column(json(Checkpoint), sql, [stem ?? null, prefix, limit ?? -1]);
}

export function countCheckpoints(database: Database, stem?: string): number {
  return database.column(v.number(), `SELECT count(*) FROM checkpoints WHERE ${OF_SESSION}`, [stem ?? null])[0] ?? 0;
}
