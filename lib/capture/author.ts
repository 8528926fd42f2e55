import type { RedactedEvent } from '../model/event.ts';
import { authorOf } from '../model/tally.ts';
import type { Deduplicator } from './deduplicate/deduplicator.ts';
import { stamp, type StampContext } from './stamp.ts';

/** The record that says whose a session is, unless the session is empty or is known to be theirs. */
export function authorRecords(author: string, deduplicator: Deduplicator, context: StampContext): RedactedEvent[] {
  const now = new Date().toISOString();
  const record = stamp({ id: `author:${now}`, kind: 'author', git: { author } }, context, now);
  const { tally } = deduplicator.close({});
  if (tally.started_at === undefined || authorOf(tally) === record.git?.author) return [];
  return [deduplicator.add(record) ?? []].flat();
}
