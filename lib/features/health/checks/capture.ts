import { trySeal } from '../../../capture/catch-up.ts';
import { ABANDONED_AFTER_MS } from '../../../capture/watch.ts';
import type { Repository } from '../../../git/repository.ts';
import { importSessions } from '../../../capture/import/import.ts';
import type { SessionKey } from '../../../model/event.ts';
import { clearFailures } from '../../../store/failures.ts';
import { listJournal, type JournalFile } from '../../../store/journal-reader.ts';
import { stemOf } from '../../../store/layout.ts';
import { TraceStore } from '../../../store/trace-store.ts';
import { groupBy } from '../../../support/collections.ts';
import { plural } from '../../../text/wording.ts';
import type { OpenFailure } from '../failures.ts';
import type { AgentStatus, Status } from '../status.ts';
import { orPassed, repairable, type Check } from './check.ts';

/** A seal takes a fraction of a second, so an event that has waited this long has no sealer. */
const OVERDUE_AFTER_MS = 60_000;

export function checkJournal(repository: Repository): Check[] {
  const journals = [...groupBy(listJournal(repository), ({ session }) => stemOf(session)).values()];
  const problems = journals.filter(isStuck).flatMap((files) =>
    files.slice(0, 1).map(({ session }) => {
      const message = `session ${session.id} has ${plural(files.length, 'event')} that no sealer has stored`;
      return repairable('journal', message, 'seals the session', () => seal(repository, session));
    }),
  );
  return orPassed(problems, 'journal', 'nothing is stuck');
}

/** A tool call starts no seal and waits for the end of its turn, so it is stuck only once the session is abandoned. */
function isStuck(files: readonly JournalFile[]): boolean {
  const isOlder = ({ writtenAt }: JournalFile, limitMs: number): boolean => Date.now() - writtenAt > limitMs;
  if (files.every((file) => isOlder(file, ABANDONED_AFTER_MS))) return true;
  return files.some((file) => file.verb !== 'tool-use' && isOlder(file, OVERDUE_AFTER_MS));
}

export function checkFailures(repository: Repository, status: Status): Check[] {
  const failures = [...status.agents.flatMap((agent) => agent.failures), ...status.failures];
  // Clearing the log hides nothing: a seal or a hook that still fails is logged again.
  const retry = async (): Promise<void> => {
    clearFailures(repository);
    for (const { agent, session_id: id } of failures) if (id !== undefined) await seal(repository, { agent, id });
  };
  const problems = failures.map((failure) =>
    repairable('failures', describe(failure), 'tries again, and clears the log; mend the cause first', retry),
  );
  return orPassed(problems, 'failures', 'none is open');
}

function describe({ agent, step, session_id, at, count, message }: OpenFailure): string {
  const what = step === 'seal' ? `sealing session ${session_id}` : `${agent} ${step}`.trim();
  return `${what} failed ${count > 1 ? `${count} times, last ` : ''}at ${at}: ${message}`;
}

/**
 * Reports sessions that ran here only if no hook has run since: one session with the hooks off is no lasting fault.
 * That a hook has run here says nothing about sessions that are started elsewhere.
 */
export function checkMissed(repository: Repository, status: AgentStatus): Check[] {
  const { name, enabled, missed, missed_in_a_row: count } = status;
  const problem = (sessions: AgentStatus['missed'], message: string, repair: string): Check[] => {
    const recover = (): unknown => importSessions(repository, { agent: name, since: sessions.at(-1)?.at });
    return sessions.length > 0
      ? [repairable(`${name} sessions`, `${plural(sessions.length, 'session')} ${message}`, repair, recover)]
      : [];
  };
  const own = missed.filter(({ started_in }) => started_in === undefined).slice(0, count);
  const visits = missed.filter(({ started_in }) => enabled && started_in !== undefined);
  return [
    ...problem(own, 'ran here unrecorded, and no hook has run since', 'imports what was missed'),
    ...problem(
      visits,
      `changed this repository unrecorded, from another folder: last ${visits[0]?.id}, started in ${visits[0]?.started_in}`,
      'imports the turns that did; `libra enable --global` records such sessions as they run',
    ),
  ];
}

export async function seal(repository: Repository, session: SessionKey): Promise<void> {
  using store = new TraceStore(repository);
  await trySeal(store, session);
}
