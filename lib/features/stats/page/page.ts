import { basename } from 'node:path';
import type { UsageFilter } from '../../../index/usage.ts';
import { dateTime } from '../../../text/dates.ts';
import { authorName } from '../../../text/wording.ts';
import type { Report } from '../report.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { renderPage, tiles } from '../../../pages/page.ts';
import { activityChart, costChart, spokenDate, tokenChart, weekChart } from './charts.ts';
import { frequencyRanking, groupRanking } from './rankings.ts';
import { REPORT_SCRIPT } from './script.ts';
import { sessionTable } from './sessions.ts';
import { REPORT_STYLE } from './style.ts';

export function reportPage(
  report: Report,
  project: string,
  { agent, author, branch, since, until }: UsageFilter,
  idLength: number,
): string {
  const { totals, span } = report;
  const title = `Agent sessions in ${project}`;
  const scope = [
    span ? [...new Set(span)].map(spokenDate).join(' to ') : 'No sessions',
    agent ? `${agent} only` : report.agents.map(({ key }) => key).join(', '),
    branch && `on ${branch}`,
    since && `since ${dateTime(since)}`,
    until && `before ${dateTime(until)}`,
    author && `by ${author}`,
  ];
  const body = markup`
    <header>
      <h1>${title}</h1>
      <p class="scope">${scope.filter(Boolean).join(' · ')}</p>
      ${span && tiles(totals, { withSessions: true })}
    </header>
    ${span ? markup`<main>${cards(report, idLength)}</main>` : nothing()}
    <div id="tip" role="tooltip" hidden></div>`;
  return renderPage({ title, kind: 'report', style: REPORT_STYLE, script: REPORT_SCRIPT, body, totals });
}

function cards(report: Report, idLength: number): Content {
  const { period, agents, authors } = report;
  return [
    card(`Cost per ${period}`, costChart(report), 'wide'),
    report.repositories.length > 0 &&
      card('Repositories', groupRanking(report.repositories, 'Repository', basename), 'wide'),
    card(`Activity per ${period}`, activityChart(report)),
    card(`Tokens per ${period}`, tokenChart(report)),
    card('Most edited files', frequencyRanking(report.files, 'File', 'Edits'), 'paths'),
    card('Most used tools', frequencyRanking(report.tools, 'Tool', 'Calls')),
    card('Models', groupRanking(report.models, 'Model')),
    card('Turns by hour of the week', weekChart(report)),
    agents.length > 1 && card('Agents', groupRanking(agents, 'Agent')),
    authors.length > 1 && card('Authors', groupRanking(authors, 'Author', authorName)),
    card('Branches', groupRanking(report.branches, 'Branch')),
    card('Sessions', sessionTable(report, idLength), 'wide'),
  ];
}

function nothing(): Markup {
  return markup`<p class="empty"><code>libra agent import</code> brings in the sessions that your agents have kept.</p>`;
}

function card(heading: string, content: Content, variant = ''): Markup {
  return markup`<section class="card ${variant}"><h2>${heading}</h2>${content}</section>`;
}
