import type { Repository } from '../git/repository.ts';
import type { HookVerb, RedactedEvent, SessionKey } from '../model/event.ts';
import { uniqueName, writePrivate } from '../support/files.ts';
import { SEGMENT_SUFFIX, stemOf } from './layout.ts';
import { localPath } from './local.ts';

/** What sealing needs to know about one run of a hook. It stays on this machine. */
export interface HookRun {
  readonly verb: HookVerb;
  /** When the hook started, in RFC 3339. */
  readonly at: string;
  /** The work tree, then any other name that the agent has for it. */
  readonly roots: readonly string[];
  readonly transcripts: readonly string[];
}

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
