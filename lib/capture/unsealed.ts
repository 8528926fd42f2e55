import type { AgentTraceEvent } from '../model/event.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import { createRedactor } from '../redact/redactor.ts';
import { admitJournal } from './journal-witness.ts';
import { Ledger } from './ledger/ledger.ts';
import { outlineOf } from './ledger/outline.ts';

/** The records that a session would have if its journal were sealed, for when it cannot be. */
export function withUnsealed(sealed: readonly AgentTraceEvent[], entries: readonly JournalEntry[]): AgentTraceEvent[] {
  const ledger = new Ledger({ outlines: sealed.map(outlineOf) });
  return [...sealed, ...admitJournal(entries, ledger, createRedactor(), {})];
}
