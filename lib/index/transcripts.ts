import * as v from 'valibot';
import type { Infer } from '../model/schema.ts';
import { json, type Database } from '../support/sqlite/database.ts';

/** What an agent's source found at one path, when the path had this version. */
const PathListing = v.object({
  agent: v.string(),
  version: v.string(),
  transcripts: v.array(
    v.object({
      sessionId: v.string(),
      cwd: v.optional(v.string()),
      size: v.number(),
      modifiedAt: v.number(),
      /** For another project's session that has been read: when it last changed this repository, or 0 if it never did. */
      changedAt: v.optional(v.number()),
    }),
  ),
});
export type PathListing = Infer<typeof PathListing>;

// Thousands of rows come much sooner as one JSON text than one by one.

/** The listings of those of these paths that have one. */
export function findListings(database: Database, paths: readonly string[]): [string, PathListing][] {
  const sql = `SELECT '[' || group_concat('[' || json_quote(path) || ',' || listing || ']') || ']' FROM transcripts
    WHERE path IN (SELECT value FROM json_each(?))`;
  const Listings = v.nullable(json(v.array(v.tuple([v.string(), PathListing]))));
  return database.column(Listings, sql, [JSON.stringify(paths)])[0] ?? [];
}

export function findPaths(database: Database, which: 'all' | 'settled'): string[] {
  const sql = 'SELECT json_group_array(path) FROM transcripts WHERE ? OR is_settled';
  return database.column(json(v.array(v.string())), sql, [which === 'all']).flat();
}

/** With no listing, the path is removed. */
export function putPath(database: Database, path: string, listing: PathListing | undefined, isSettled: boolean): void {
  if (listing) database.insert('transcripts', [{ path, is_settled: isSettled, listing: JSON.stringify(listing) }]);
  else database.run('DELETE FROM transcripts WHERE path = ?', [path]);
}
