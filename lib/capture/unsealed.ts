import { sourceOf } from '../agents/registry.ts';
import { IgnoredFiles } from '../git/ignored.ts';
import type { Repository } from '../git/repository.ts';
import { hasCode } from '../model/errors.ts';
import type { AgentTraceEvent, SessionKey } from '../model/event.ts';
import { createRedactor, type Redactor } from '../redact/redactor.ts';
import { redactorFor } from '../redact/repository.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import { Deduplicator } from './deduplicate/deduplicator.ts';
import { outlineOf } from './deduplicate/outline.ts';
import { gather } from './gather.ts';
import { readProgress, withRuns } from './progress.ts';

/** The records that a session would have if its journal were sealed, for when it cannot be. */
export async function withUnsealed(
  repository: Repository,
  session: SessionKey,
  sealed: readonly AgentTraceEvent[],
  entries: readonly JournalEntry[],
): Promise<AgentTraceEvent[]> {
  using ignored = new IgnoredFiles(repository);
  const deduplicator = new Deduplicator({ outlines: sealed.map(outlineOf) });
  const { records, secrets } = await gather({
    repository,
    session,
    progress: withRuns(readProgress(repository, session) ?? { cursors: {}, roots: [] }, entries, []),
    entries,
    source: await sourceOf(session.agent),
    redactor: usableRedactor(repository),
    deduplicator,
    ignored,
    git: {},
    journalOnly: true,
  });
  const added = records.flatMap((record) => deduplicator.add(record) ?? []);
  return [...sealed.map((record) => secrets.removeFrom(record)), ...added];
}

/** Broken settings may be why the seal failed. The journal's records have been through the earlier ones. */
function usableRedactor({ workTree, env }: Repository): Redactor {
  try {
    return redactorFor(workTree, env);
  } catch (error) {
    if (hasCode(error, 'bad-settings')) return createRedactor();
    throw error;
  }
}
