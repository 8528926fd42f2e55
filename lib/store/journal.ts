import type { Repository } from '../git/repository.ts';
import type { RedactedEvent, SessionKey } from '../model/event.ts';
import { uniqueName, writePrivate } from '../support/files.ts';
import type { HookRun } from './journal-reader.ts';
import { SEGMENT_SUFFIX, stemOf } from './layout.ts';
import { localPath } from '../git/local.ts';

/**
 * Adds one hook's records to a session's journal. Each run is a file of its own that appears whole or not at all,
 * so hooks need no lock, a killed one tears nothing, and a seal removes exactly what it stored.
 */
export function appendToJournal(
  repository: Repository,
  session: SessionKey,
  run: HookRun,
  records: readonly RedactedEvent[],
): void {
  writeLines(repository, session, run.verb, [run, ...records]);
}

/** Adds a record that one of libra's own commands made, and no hook. */
export function appendOwnRecord(repository: Repository, session: SessionKey, record: RedactedEvent): void {
  writeLines(repository, session, record.kind, [record]);
}

function writeLines(repository: Repository, session: SessionKey, verb: string, lines: readonly object[]): void {
  const name = `${stemOf(session)}.${uniqueName()}.${verb}${SEGMENT_SUFFIX}`;
  writePrivate(localPath(repository, 'journal', name), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
}
