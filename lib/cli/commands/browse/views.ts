import { readFilePage } from '../../../features/attribution/file-page.ts';
import { commitsOfSession, overviewOf } from '../../../features/attribution/overview.ts';
import { canReview, readCommitPage, readReviewPage } from '../../../features/attribution/review/write.ts';
import { countCommits } from '../../../features/attribution/totals.ts';
import { listBranches, listLatestCommits } from '../../../features/browse/branches.ts';
import { listFiles } from '../../../features/browse/files.ts';
import { branchesPage } from '../../../features/browse/page/branches.ts';
import { filesPage } from '../../../features/browse/page/files.ts';
import { filters, renderForm } from '../../../features/browse/page/form.ts';
import { ROWS_AT_A_TIME } from '../../../features/browse/page/rows.ts';
import { renderFound, renderList, sessionsPage, STILL_SEARCHING } from '../../../features/browse/page/sessions.ts';
import type { Query } from '../../../features/browse/query.ts';
import type { Surroundings } from '../../../features/export/page/header.ts';
import { sessionPage, TURNS_PER_PAGE } from '../../../features/export/page/page.ts';
import { turnDiffPage } from '../../../features/export/page/turn-diff.ts';
import { storyOf } from '../../../features/export/story.ts';
import { search } from '../../../features/search/search.ts';
import { privacyMarker } from '../../../features/sharing/private.ts';
import { reportPage } from '../../../features/stats/page/page.ts';
import { readReport } from '../../../features/stats/report.ts';
import type { SessionFilter } from '../../../index/filter.ts';
import type { Session } from '../../../model/session.ts';
import type { Summary } from '../../../model/summary.ts';
import type { Links, View } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import { listSessions } from '../../../sessions/list.ts';
import { versionOf } from '../../../sessions/listing.ts';
import type { SessionScope } from '../../../sessions/scope.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { parseMoment } from '../../moment.ts';

// Each view is one use case of the command line, and its page.

interface ViewRequest {
  readonly query: Query;
  readonly links: Links;
  /** What the page already shows, if it is refreshing itself. */
  readonly version?: string;
}

export interface Shown {
  readonly page: Page;
  /** For a page that changes. While it is empty, the page goes on to ask for the part that takes longer. */
  readonly version?: string;
  /** Where to refresh from, if not from the same address. */
  readonly source?: string;
}

/** Gives undefined if the request's version is still the present one. */
type Show<Scope> = (scope: Scope, request: ViewRequest) => Promise<Shown | undefined>;

/** The filters offer the agents, authors and branches of so many of the latest sessions. */
const RECENT = 500;

/** A running session goes idle by time alone, so a list is drawn again this often. */
const LIST_AGE_MS = 60_000;

export const VIEWS: Readonly<Record<View, { ofAny: Show<SessionScope> } | { ofOne: Show<Sessions> }>> = {
  '': { ofAny: (scope, request) => (request.query.q ? showSearch : showList)(scope, request) },
  report: { ofAny: showReport },
  session: { ofOne: (sessions, request) => showOfSession(sessions, request, someTurns) },
  diff: { ofOne: (sessions, request) => showOfSession(sessions, request, turnDiff) },
  files: {
    async ofOne(sessions, { query, links }) {
      return { page: filesPage(await listFiles(sessions, query.path ?? '', query.q), query, links) };
    },
  },
  file: {
    async ofOne(sessions, { query, links }) {
      return { page: await readFilePage(sessions, query.path ?? '', links) };
    },
  },
  branches: {
    async ofOne({ store: { repository } }, { query, links }) {
      const [branches, commits] = await Promise.all([
        listBranches(repository, query.q),
        listLatestCommits(repository, (query.limit ?? ROWS_AT_A_TIME) + 1, query.q),
      ]);
      return { page: branchesPage(branches, commits, query, links) };
    },
  },
  review: {
    async ofOne(sessions, { query, links }) {
      return { page: (await readReviewPage(sessions, query.range, links)).page };
    },
  },
  commit: {
    async ofOne(sessions, { query, links }) {
      return { page: await readCommitPage(sessions, query.id ?? 'HEAD', links) };
    },
  },
};

export function isView(name: string): name is View {
  return Object.hasOwn(VIEWS, name);
}

async function showList(
  scope: SessionScope,
  { query, links, version: known }: ViewRequest,
): Promise<Shown | undefined> {
  const digests = await scope.inEach(async ({ listing }) => listing.digest.slice(0, 8));
  const version = [Math.floor(Date.now() / LIST_AGE_MS), ...digests].join('');
  if (version === known) return undefined;
  const filter = { ...filterOf(query), file: query.file };
  const { sessions, total } = await listSessions(scope, filter, query.limit ?? ROWS_AT_A_TIME);
  const [reviewed] = scope.isSeveral ? [] : await scope.inEach((one) => branchToReview(one, query));
  const list = renderList(sessions.map(await privacyMarker(scope)), total, query, links, reviewed);
  return { page: sessionsPage(query, await recentIn(scope), list, links), version };
}

/** The name that the filter's branch has in this clone, if it has a review. */
async function branchToReview(sessions: Sessions, { branch }: Query): Promise<string | undefined> {
  if (!branch) return undefined;
  const found = (await listBranches(sessions.repository)).find(({ name }) =>
    [branch, `origin/${branch}`].includes(name),
  );
  return found && (await canReview(sessions, found.name)) ? found.name : undefined;
}

/**
 * The results do not follow the record, since they would change places. Reading all the text can take a second, so if
 * nothing ranks, that waits until the typing pauses and the page asks again.
 */
async function showSearch(scope: SessionScope, { query, links, version }: ViewRequest): Promise<Shown> {
  const { q = '', file, limit = ROWS_AT_A_TIME } = query;
  const isTyping = version === undefined;
  const wanted = { ...filterOf(query), file, text: q.trim(), kinds: [], limit, perSession: 1, isTyping };
  const { sessions, matches, truncated } = await search(scope, wanted, 'ranked');
  const found = sessions.flatMap((session) => {
    const match = matches.find(({ session_id, agent }) => session_id === session.id && agent === session.agent);
    return match ? { ...match, ...session } : [];
  });
  const isPartial = isTyping && found.length === 0;
  const results = isPartial ? STILL_SEARCHING : renderFound(found, truncated && found.length >= limit, query, links);
  return { page: sessionsPage(query, await recentIn(scope), results, links), version: isPartial ? '' : undefined };
}

/** A session's commits can take a second to find, so its pages first come without them. */
async function showOfSession(
  sessions: Sessions,
  { query, links, version: known }: ViewRequest,
  show: (session: Session, query: Query, surroundings: Surroundings, sessions: Sessions) => Shown,
): Promise<Shown | undefined> {
  const handle = await sessions.resolve(query.id ?? 'last');
  const version = encodeURIComponent(versionOf(handle));
  if (version === known) return undefined;
  const session = await sessions.read(handle);
  const commits = known === undefined ? undefined : await commitsOfSession(sessions, session);
  return { ...show(session, query, { links, commits }, sessions), version: commits ? version : '' };
}

/** One page of turns. The last page takes in every turn that arrives while it is open. */
function someTurns(session: Session, query: Query, surroundings: Surroundings, sessions: Sessions): Shown {
  const { turns, summary } = session;
  const turn = Math.max(1, Math.min(query.turn ?? 1, summary.turns));
  const before = turn - 1 - ((turn - 1) % TURNS_PER_PAGE);
  const through = query.onward ? Infinity : before + TURNS_PER_PAGE;
  const shown = turns.filter(({ number }) => Math.max(1, number) > before && number <= through);
  const story = storyOf(session, overviewOf(sessions, session, surroundings.commits), shown);
  const onward = through >= summary.turns ? 1 : undefined;
  return {
    page: sessionPage(story, { ...surroundings, turns }),
    source: surroundings.links.to('session', { id: `${summary.agent}/${summary.id}`, turn, onward }),
  };
}

function turnDiff(session: Session, { turn = 1 }: Query, surroundings: Surroundings): Shown {
  return { page: turnDiffPage(session, turn, surroundings) };
}

async function showReport(scope: SessionScope, { query, links, version }: ViewRequest): Promise<Shown> {
  const filter = filterOf(query);
  const { report, comparison } = await readReport(scope, filter);
  const isFirst = version === undefined;
  const commits = isFirst ? undefined : await countCommits(scope, comparison, filter);
  const form = renderForm('report', query, filters('report', query, await recentIn(scope), links));
  const page = reportPage({ report, comparison, commits, scope, filter }, { links, form });
  return { page, version: isFirst ? '' : undefined };
}

function filterOf({ agent, author, branch, since, until }: Query): SessionFilter {
  return {
    agent,
    author,
    branch,
    since: since && parseMoment(since, 'since'),
    until: until && parseMoment(until, 'until'),
  };
}

async function recentIn(scope: SessionScope): Promise<Summary[]> {
  return (await listSessions(scope, {}, RECENT)).sessions;
}
