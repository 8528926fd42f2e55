import type { Repository } from '../git/repository.ts';
import { HOOK_VERBS } from '../model/event.ts';
import { readText, writePrivate } from '../support/files.ts';
import type { JournalFile } from './journal-reader.ts';
import { localPath } from '../git/local.ts';

/** When an agent's hooks ran on this machine, in milliseconds. */
export interface Activity {
  readonly first?: number;
  /** By verb. */
  readonly latest: Readonly<Record<string, number>>;
}

const pathOf = (repository: Repository, agent: string, name: string): string =>
  localPath(repository, 'activity', `${agent}.${name}`);

const readTime = (path: string): number | undefined => Number(readText(path)) || undefined;

/** Remembers the runs that are about to leave the journal, so that `status` need not read any session. */
export function noteActivity(repository: Repository, runs: readonly JournalFile[]): void {
  for (const agent of new Set(runs.map(({ session }) => session.agent))) {
    const [before, after] = [readActivity(repository, agent, []), readActivity(repository, agent, runs)];
    if (before.first === undefined) writePrivate(pathOf(repository, agent, 'first'), String(after.first));
    for (const [verb, at] of Object.entries(after.latest)) {
      if (at !== before.latest[verb]) writePrivate(pathOf(repository, agent, verb), String(at));
    }
  }
}

export function readActivity(repository: Repository, agent: string, unsealed: readonly JournalFile[]): Activity {
  let first = readTime(pathOf(repository, agent, 'first'));
  const latest: Record<string, number> = {};
  for (const verb of HOOK_VERBS) {
    const at = readTime(pathOf(repository, agent, verb));
    if (at !== undefined) latest[verb] = at;
  }
  for (const { session, verb, writtenAt } of unsealed) {
    if (session.agent !== agent) continue;
    first = Math.min(first ?? writtenAt, writtenAt);
    latest[verb] = Math.max(latest[verb] ?? 0, writtenAt);
  }
  return { first, latest };
}
