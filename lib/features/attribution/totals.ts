import { defaultRefs } from '../../git/default-branch.ts';
import type { UsageFilter } from '../../index/usage.ts';
import type { SessionScope } from '../../sessions/scope.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { uniqueBy } from '../../support/collections.ts';
import type { CommitTotals, Periods } from '../../usage/periods.ts';
import { openInputs } from './inputs.ts';
import { reportCommit } from './report.ts';
import { commitsWritten, readCommits, type Written } from './revisions.ts';
import { explainCommits } from './why.ts';

/** Finding a commit's writers takes about 10 ms, so the share of lines is of the latest commits only. */
const MOST_EXAMINED = 50;

/** The commits of the two periods, and the agents' lines in the latest of them. A commit that clones share counts once. */
export async function countCommits(scope: SessionScope, periods: Periods, filter: UsageFilter): Promise<CommitTotals> {
  const each = await scope.inEach(async (sessions) =>
    (await matchingCommits(sessions, periods, filter)).map((commit) => ({ ...commit, sessions })),
  );
  const all = uniqueBy(each.flat(), ({ oid }) => oid).sort((a, b) => a.authoredAt - b.authoredAt);
  const latest = all.filter(({ authoredAt }) => authoredAt >= Date.parse(periods.since));
  const examined = latest.slice(-MOST_EXAMINED);
  const explained = await scope.inEach(async (sessions) => {
    const own = examined.filter((commit) => commit.sessions === sessions);
    if (own.length === 0) return [];
    const inputs = await openInputs(sessions);
    return explainCommits(
      inputs,
      await readCommits(
        inputs,
        own.map(({ oid }) => oid),
      ),
    );
  });
  const reports = explained.flat().map(reportCommit);
  const shares = reports.flatMap(({ sessions }) => sessions).filter(({ agent }) => agent === (filter.agent ?? agent));
  return {
    commits: latest.length,
    previous_commits: all.length - latest.length,
    examined_commits: reports.length,
    added_lines: reports.reduce((sum, { added_lines }) => sum + added_lines, 0),
    agent_lines: shares.reduce((sum, { lines }) => sum + lines, 0),
  };
}

/** Other branches are left out, since they hold second copies of what was squashed or rebased, and generated files. */
async function matchingCommits(
  { store }: Sessions,
  { previous_since, until }: Periods,
  { author, branch }: UsageFilter,
): Promise<Written[]> {
  const options = author === undefined ? [] : ['--fixed-strings', '--regexp-ignore-case', `--author=${author}`];
  const tips =
    branch === undefined
      ? ['HEAD', ...defaultRefs(store.repository)]
      : [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  return commitsWritten(store.repository, Date.parse(previous_since), Date.parse(until), { options, tips });
}
