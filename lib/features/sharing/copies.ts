import type { Database } from '../../support/sqlite/database.ts';
import { continuationsOf, sharersOf } from '../../index/sessions.ts';
import type { SessionKey } from '../../model/event.ts';
import type { Summary } from '../../model/summary.ts';
import { stemOf } from '../../store/layout.ts';

/** Another session that may hold the text of one that is to be forgotten. */
export interface Copy extends SessionKey {
  readonly title: string;
  /** The id of the session that it copies. */
  readonly of: string;
  readonly reason: 'continues' | 'shares-events';
}

/** The sessions that name one of these as their origin, at any remove, or that hold one of their events. */
export function findCopies(database: Database, originals: readonly SessionKey[]): Copy[] {
  const seen = new Set(originals.map(stemOf));
  const unseen = (found: readonly Summary[], of: string, reason: Copy['reason']): Copy[] =>
    found
      .filter((summary) => !seen.has(stemOf(summary)) && seen.add(stemOf(summary)))
      .map(({ id, agent, title }) => ({ id, agent, title, of, reason }));
  return originals.flatMap((original) => {
    const line = unseen(continuationsOf(database, original), original.id, 'continues');
    for (const next of line) line.push(...unseen(continuationsOf(database, next), original.id, 'continues'));
    return [...line, ...unseen(sharersOf(database, original), original.id, 'shares-events')];
  });
}
