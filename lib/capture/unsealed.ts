import type { AgentTraceEvent } from '../model/event.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import { createRedactor } from '../redact/redactor.ts';
import { newJournalRecords } from './journal-records.ts';
import { Deduplicator } from './deduplicate/deduplicator.ts';
import { outlineOf } from './deduplicate/outline.ts';

/** The records that a session would have if its journal were sealed, for when it cannot be. */
export function withUnsealed(sealed: readonly AgentTraceEvent[], entries: readonly JournalEntry[]): AgentTraceEvent[] {
  const deduplicator = new Deduplicator({ outlines: sealed.map(outlineOf) });
  return [...sealed, ...newJournalRecords(entries, deduplicator, createRedactor(), {})];
}
