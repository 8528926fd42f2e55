import type { UsageFilter } from '../../index/usage.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { CommitTotals, Periods } from '../../usage/periods.ts';
import { openInputs, type AttributionInputs } from './inputs.ts';
import { reportCommit } from './report.ts';
import { idsWritten, readCommits } from './revisions.ts';
import { explainCommits } from './why.ts';

/** Finding a commit's writers takes about 10 ms, so the share of lines is of the latest commits only. */
const MOST_EXAMINED = 50;

/** The commits of the two periods, and the agents' lines in those of the latest. */
export async function countCommits(
  sessions: Sessions,
  { previous, since, until }: Periods,
  { author, branch, agent }: UsageFilter,
): Promise<CommitTotals> {
  const inputs = await openInputs(sessions);
  const byAuthor = author === undefined ? [] : ['--fixed-strings', '--regexp-ignore-case', `--author=${author}`];
  const scope = { options: byAuthor, tips: branch === undefined ? undefined : await tipsOf(inputs, branch) };
  const written = (from: string, to: string): Promise<string[]> =>
    idsWritten(inputs, Date.parse(from), Date.parse(to), scope);
  const [latest, earlier] = await Promise.all([written(since, until), written(previous, since)]);
  const examined = await readCommits(inputs, latest.slice(-MOST_EXAMINED));
  const reports = (await explainCommits(inputs, examined)).map(reportCommit);
  const shares = reports.flatMap((report) => report.sessions).filter((share) => (agent ?? share.agent) === share.agent);
  return {
    commits: latest.length,
    previous_commits: earlier.length,
    examined_commits: examined.length,
    added_lines: reports.reduce((sum, { added_lines }) => sum + added_lines, 0),
    agent_lines: shares.reduce((sum, { lines }) => sum + lines, 0),
  };
}

async function tipsOf({ commitReader }: AttributionInputs, branch: string): Promise<string[]> {
  const refs = /\p{Cc}/u.test(branch) ? [] : [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  return (await Promise.all(refs.map((ref) => commitReader.commit(ref)))).flatMap((commit) => commit?.oid ?? []);
}
