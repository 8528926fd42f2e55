import type { AgentTraceEvent, GitContext, RedactedEvent } from '../model/event.ts';
import type { Redactor } from '../redact/redactor.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import type { Deduplicator } from './deduplicate/deduplicator.ts';

/** Reads a session's journal into its ledger, and gives what the ledger did not have. */
export function newJournalRecords(
  entries: readonly JournalEntry[],
  ledger: Deduplicator,
  redactor: Redactor,
  git: GitContext,
): RedactedEvent[] {
  return entries
    .flatMap(({ records }) => records)
    .flatMap((record) => ledger.add(redactor.event(withGit(record, git, ledger))) ?? []);
}

function withGit(record: AgentTraceEvent, git: GitContext, ledger: Deduplicator): AgentTraceEvent {
  return record.git && !ledger.knows(record.id) ? { ...record, git: { ...git, ...record.git } } : record;
}
