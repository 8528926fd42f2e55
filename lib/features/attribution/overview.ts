import { collectEvidence } from '../../evidence/collect.ts';
import type { SessionKey } from '../../model/event.ts';
import type { Session } from '../../model/session.ts';
import { changedFiles, type Overview, type SessionCommit } from '../../sessions/overview.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { readSettings } from '../../settings/settings.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { DAY_MS } from '../../support/durations.ts';
import { totalsOfTurns } from '../../usage/items.ts';
import { openInputs } from './inputs.ts';
import { reportCommit } from './report.ts';
import { commitsWritten, readCommits } from './revisions.ts';
import { explainCommit, explainCommits } from './why.ts';

/** Work is looked for in the commits that were written during the session, or this long after it. */
const LATEST_MS = 3 * DAY_MS;
const MOST_COMMITS = 100;

export async function readOverview(sessions: Sessions, session: Session): Promise<Overview> {
  return overviewOf(sessions, session, await commitsOfSession(sessions, session));
}

export function overviewOf({ store }: Sessions, session: Session, commits: readonly SessionCommit[] = []): Overview {
  const totals = totalsOfTurns([session], readSettings(store.repository.workTree).prices);
  return { files: changedFiles(session.turns), commits, totals };
}

/** The commits that a session made or has lines in, the oldest first. */
export async function commitsOfSession(sessions: Sessions, session: Session): Promise<SessionCommit[]> {
  const { summary } = session;
  const inputs = await openInputs(sessions);
  const [start, end] = [Date.parse(summary.started_at) - 1000, Date.parse(summary.last_event_at)];
  const written = await commitsWritten(inputs.repository, start, end + LATEST_MS);
  const inTime = await readCommits(
    inputs,
    written.map(({ oid }) => oid),
  );
  const paths = [...changedFiles(session.turns), ...collectEvidence(session.turns).writes.map(({ path }) => path)];
  const touching = await inputs.commitReader.touching(inTime, paths);
  const likely = inTime.filter(({ oid, authoredAt }) => authoredAt <= end || touching.has(oid)).slice(0, MOST_COMMITS);
  // Of a commit that changes none of its files, a session can only be the maker, and finding that out needs no diff.
  const items = await mapConcurrently(likely, 1, async (commit) =>
    touching.has(commit.oid) ? commit : explainCommit(inputs, commit, []),
  );
  const isOwn = ({ id, agent }: SessionKey): boolean => id === summary.id && agent === summary.agent;
  return (await explainCommits(inputs, items)).map(reportCommit).flatMap(({ commit, subject, sessions: behind }) => {
    const turns = behind.find(isOwn)?.turns.map(({ turn }) => turn);
    return turns ? { commit, subject, turns } : [];
  });
}
