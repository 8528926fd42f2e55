import { markup, type Content } from '../../../pages/html.ts';
import type { Links } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import { spokenDay } from '../../../text/dates.ts';
import type { Branch, ListedCommit } from '../branches.ts';
import type { Query } from '../query.ts';
import { renderForm, searchBox } from './form.ts';
import { renderBlank, renderRows, ROWS_AT_A_TIME, showMore, type Row } from './rows.ts';

export function branchesPage(
  branches: readonly Branch[],
  commits: readonly ListedCommit[],
  query: Query,
  links: Links,
): Page {
  const { limit = ROWS_AT_A_TIME } = query;
  const column = (heading: string, rows: readonly Row[]): Content =>
    markup`<section><h2>${heading}</h2>${rows.length > 0 ? renderRows(rows.slice(0, limit)) : renderBlank('None', undefined)}</section>`;
  const ofBranches = branches.map((branch) => ({
    address: links.to('review', { range: branch.name }),
    title: branch.name,
    aside: [branch.isCurrent && markup`<span class="chip">Checked out</span>`, spokenDay(branch.at)],
    facts: [branch.author, branch.subject],
  }));
  const ofCommits = commits.map((one) => ({
    address: links.commit(one.commit),
    title: one.subject,
    aside: spokenDay(one.at),
    facts: [one.commit.slice(0, 8), one.author],
  }));
  const body = markup`
    <header>
      <h1>Branches</h1>
      <p class="soft">Open a branch for its review, or a commit for the turns behind it.</p>
    </header>
    ${renderForm('branches', query, searchBox(query, 'Find a branch or a commit'))}
    <main id="results">
      <div class="sides">${column('Branches', ofBranches)}${column('Latest commits', ofCommits)}</div>
      ${Math.max(branches.length, commits.length) > limit && showMore('branches', query, links)}
    </main>`;
  return { title: 'Branches', kind: 'branches', body };
}
