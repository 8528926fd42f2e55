import type { AgentTraceEvent, GitContext, RedactedEvent } from '../model/event.ts';
import type { Redactor } from '../redact/redactor.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import type { Deduplicator } from './deduplicate/deduplicator.ts';

/** The records in a session's journal that add something to it. */
export function newJournalRecords(
  entries: readonly JournalEntry[],
  deduplicator: Deduplicator,
  redactor: Redactor,
  git: GitContext,
): RedactedEvent[] {
  return entries
    .flatMap(({ records }) => records)
    .flatMap((record) => deduplicator.add(redactor.event(withGit(record, git, deduplicator))) ?? []);
}

function withGit(record: AgentTraceEvent, git: GitContext, deduplicator: Deduplicator): AgentTraceEvent {
  return record.git && !deduplicator.knows(record.id) ? { ...record, git: { ...git, ...record.git } } : record;
}
