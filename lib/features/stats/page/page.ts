import { basename } from 'node:path';
import type { UsageFilter } from '../../../index/usage.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import type { Links } from '../../../pages/links.ts';
import { tiles, type Page } from '../../../pages/page.ts';
import type { SessionScope } from '../../../sessions/scope.ts';
import { dateTime, spokenDate, spokenDay } from '../../../text/dates.ts';
import { authorName } from '../../../text/wording.ts';
import type { CommitTotals } from '../../../usage/periods.ts';
import type { Comparison } from '../comparison.ts';
import type { Report } from '../report.ts';
import { activityChart, costChart, tokenChart, weekChart } from './charts.ts';
import { renderComparison } from './comparison.ts';
import type { Destinations } from './destinations.ts';
import { card, frequencyRanking, groupRanking } from './rankings.ts';
import { REPORT_SCRIPT } from './script.ts';
import { costliestSessions, sessionTable } from './sessions.ts';
import { REPORT_STYLE } from './style.ts';

interface Subject {
  readonly report: Report;
  readonly comparison: Comparison;
  /** Undefined while they are still being counted. */
  readonly commits: CommitTotals | undefined;
  readonly scope: SessionScope;
  readonly filter: UsageFilter;
}

/** A served report has a form for its filter, and leads to the list of sessions in place of holding them all. */
export function reportPage(subject: Subject, served?: { readonly links: Links; readonly form: Content }): Page {
  const { report, comparison, commits, scope, filter } = subject;
  const { totals, span } = report;
  const to: Destinations | undefined = served && {
    links: served.links,
    sessions: (narrower) => served.links.sessions({ ...filter, ...narrower }),
  };
  const days = (from: string, until: string): string => `${spokenDay(from)} to ${spokenDay(Date.parse(until) - 1)}`;
  const lead = markup`
    <h2 class="part">
      ${days(comparison.since, comparison.until)} <span>against ${days(comparison.previous_since, comparison.since)}</span>
    </h2>
    ${renderComparison(comparison, commits, to)}`;
  const whole = markup`
    <h2 class="part">${filter.since ? 'In detail' : 'All the work'} <span>${[...new Set(span)].map(spokenDate).join(' to ')}</span></h2>
    ${tiles(totals, { withSessions: true })}
    <div class="cards">${cards(subject, to)}</div>`;
  const title = `Agent sessions in ${scope.name}`;
  const body = markup`
    <header>
      <h1>${title}</h1>
      ${!served && markup`<p class="scope">${scopeText(subject)}</p>`}
    </header>
    ${served?.form}
    <main>${span ? [lead, whole] : nothing(scope)}</main>`;
  return { title, kind: 'report', style: REPORT_STYLE, script: REPORT_SCRIPT, body, totals };
}

function scopeText({ report, filter: { agent, author, branch, since, until } }: Subject): string {
  const parts = [
    agent ? `${agent} only` : report.agents.map(({ key }) => key).join(', '),
    branch && `on ${branch}`,
    since && `since ${dateTime(since)}`,
    until && `before ${dateTime(until)}`,
    author && `by ${author}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function cards({ report, comparison, scope, filter }: Subject, to: Destinations | undefined): Content {
  const { period, agents, authors, repositories } = report;
  const sessionsBy = (name: keyof UsageFilter) => (key: string) => to?.sessions({ [name]: key });
  const fileAt = (path: string): string | undefined => (scope.isSeveral ? undefined : to?.links.file(path));
  const reportOn = (repository: string): string | undefined => to?.links.of({ repository }).to('report', { ...filter });
  const isAllCompared = comparison.totals.sessions === report.totals.sessions;
  return [
    card(`Cost per ${period}`, costChart(report, to), 'wide'),
    repositories.length > 0 &&
      card('Repositories', groupRanking(repositories, 'Repository', reportOn, basename), 'wide'),
    card(`Activity per ${period}`, activityChart(report, to)),
    card(`Tokens per ${period}`, tokenChart(report, to)),
    card('Most edited files', frequencyRanking(report.files, 'File', 'Edits', fileAt), 'paths'),
    card('Most used tools', frequencyRanking(report.tools, 'Tool', 'Calls')),
    card('Models', groupRanking(report.models, 'Model')),
    card('Turns by hour of the week', weekChart(report)),
    agents.length > 1 && card('Agents', groupRanking(agents, 'Agent', sessionsBy('agent'))),
    !isAllCompared && [
      authors.length > 1 && card('Authors', groupRanking(authors, 'Author', sessionsBy('author'), authorName)),
      card('Branches', groupRanking(report.branches, 'Branch', sessionsBy('branch'))),
    ],
    to
      ? card('Costliest sessions', costliestSessions(report, to.links), 'wide')
      : card(
          'Sessions',
          sessionTable(report, scope.idLength(report.sessions.map(({ session }) => session.id))),
          'wide',
        ),
  ];
}

function nothing({ isEmpty }: SessionScope): Markup {
  if (!isEmpty) return markup`<p class="empty">No sessions match.</p>`;
  return markup`<p class="empty">No sessions yet. <code>libra import</code> brings in those that your agents have kept.</p>`;
}
