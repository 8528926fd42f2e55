import { isEdit, type Turn } from '../model/turn.ts';
import { clipped } from '../text/printable.ts';
import { someOf } from '../text/wording.ts';
import type { Totals } from '../usage/totals.ts';

export interface SessionCommit {
  readonly commit: string;
  readonly subject: string;
  /** The session's turns that are behind it. */
  readonly turns: readonly number[];
}

/** What came of a session. It heads an outline and an export. */
export interface Overview {
  readonly files: readonly string[];
  readonly commits: readonly SessionCommit[];
  /** Of all that the session holds, including what it copied from an original. */
  readonly totals: Totals;
}

const MOST_FILES = 12;
const MOST_COMMITS = 6;

/** The files that these turns changed, in the order of their first change. */
export function changedFiles(turns: readonly Turn[]): string[] {
  const changes = turns.flatMap(({ calls, checkpoints }) => [
    ...calls.filter(isEdit).map(({ event }) => event),
    ...checkpoints,
  ]);
  return [...new Set(changes.flatMap(({ files = [] }) => files))];
}

export function overviewFacts({ files, commits }: Overview): Record<string, string> {
  const named = commits.map(({ commit, subject }) => `${commit.slice(0, 8)} ${clipped(subject, 60)}`);
  return { Files: someOf(files, MOST_FILES), Commits: someOf(named, MOST_COMMITS) };
}
