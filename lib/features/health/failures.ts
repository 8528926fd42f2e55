import { existsSync } from 'node:fs';
import { agents } from '../../agents/registry.ts';
import type { Repository } from '../../git/repository.ts';
import { HOOK_VERBS } from '../../model/event.ts';
import { readActivity } from '../../store/activity.ts';
import { readFailures, type Failure } from '../../store/failures.ts';
import type { JournalFile } from '../../store/journal-reader.ts';
import { stemOf } from '../../store/layout.ts';
import { localPath } from '../../git/local.ts';
import { lastSealedAt } from '../../store/sealed.ts';
import { groupBy } from '../../support/collections.ts';
import { DAY_MS } from '../../support/durations.ts';

/** The latest of `count` failures of one step. */
export interface OpenFailure extends Failure {
  readonly count: number;
}

const FORGOTTEN_AFTER_MS = 7 * DAY_MS;

/** The recent failures that no later success has cleared, the latest first. */
export function openFailures(repository: Repository, journal: readonly JournalFile[]): OpenFailure[] {
  const recent = readFailures(repository).filter(({ at }) => Date.now() - Date.parse(at) < FORGOTTEN_AFTER_MS);
  const unsealed = new Set(journal.map(({ session }) => stemOf(session)));
  const byStep = groupBy(recent.toReversed(), ({ agent, step, session_id }) =>
    [agent, step, step === 'seal' && session_id].join(),
  );
  return [...byStep.values()].flatMap((failures) => {
    const [latest] = failures;
    if (!latest) return [];
    const since = latest.step === 'seal' ? sealedAt(repository, latest, unsealed) : ranAt(repository, latest, journal);
    const count = failures.filter(({ at }) => Date.parse(at) >= since).length;
    return count > 0 ? [{ ...latest, count }] : [];
  });
}

/** When the session was last sealed; Infinity, which clears every failure, if nothing of it is left to seal. */
function sealedAt(repository: Repository, { agent, session_id = '' }: Failure, unsealed: ReadonlySet<string>): number {
  const session = { agent, id: session_id };
  const stem = stemOf(session);
  if (!unsealed.has(stem) && !existsSync(localPath(repository, 'watched', stem))) return Infinity;
  return Math.floor(lastSealedAt(repository, session) ?? 0);
}

/** When the step last ran. A step of the detached process runs after each `stop` hook, so that hook's time stands in. */
function ranAt(repository: Repository, { agent, step }: Failure, journal: readonly JournalFile[]): number {
  const verb = HOOK_VERBS.find((known) => known === step) ?? 'stop';
  const names = agent ? [agent] : agents.map(({ name }) => name);
  return Math.max(...names.map((name) => readActivity(repository, name, journal).latest[verb] ?? 0));
}
