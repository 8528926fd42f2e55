import { basename } from 'node:path';
import type { LibraError } from '../../../model/errors.ts';
import { markup, type Content } from '../../../pages/html.ts';
import { link, Links, type View } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import type { Query } from '../query.ts';
import { renderBlank, renderRows } from './rows.ts';

/** Each repository leads to its `view`. */
export function repositoriesPage(paths: readonly string[], view: View, query: Query): Page {
  const rows = paths.map((repo) => ({
    address: new Links(repo).to(view, query),
    title: basename(repo),
    facts: [repo],
  }));
  const all = view === '' ? [{ address: new Links().to(''), title: 'All repositories' }] : [];
  const body = markup`
    <header><h1>Choose a repository</h1><p class="soft">These are the ones that libra has been used in.</p></header>
    <main>${renderRows([...all, ...rows])}</main>`;
  return { title: 'Repositories', kind: view, body };
}

/** A file or a branch that is gone still has its sessions. */
export function errorPage({ message, hints }: LibraError, view: string, { path, range }: Query, links: Links): Page {
  const ways: Content = [
    path && view === 'file' && link(links.sessions({ file: path }), 'Sessions that touched this file'),
    range && link(links.sessions({ branch: range }), 'Sessions on this branch'),
    link(links.to(''), 'All sessions'),
  ];
  const advice = markup`${hints.map((hint) => markup`<p>${withCode(hint)}</p>`)}<p class="ways">${ways}</p>`;
  return { title: 'Not shown', kind: view, body: markup`<main>${renderBlank(message, advice)}</main>` };
}

function withCode(hint: string): Content {
  return hint.split('`').map((part, index) => (index % 2 === 0 ? part : markup`<code>${part}</code>`));
}
