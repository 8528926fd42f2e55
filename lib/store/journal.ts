import type { Repository } from '../git/repository.ts';
import type { RedactedEvent, SessionKey } from '../model/event.ts';
import { uniqueName, writePrivate } from '../support/files.ts';
import type { HookRun } from './journal-reader.ts';
import { SEGMENT_SUFFIX, stemOf } from './layout.ts';
import { localPath } from './local.ts';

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
  const name = `${stemOf(session)}.${uniqueName()}.${run.verb}${SEGMENT_SUFFIX}`;
  const lines = [run, ...records].map((line) => `${JSON.stringify(line)}\n`);
  writePrivate(localPath(repository, 'journal', name), lines.join(''));
}
