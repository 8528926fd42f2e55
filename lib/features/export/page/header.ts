import { isAbsolute } from 'node:path';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { commitLink, link, type Links } from '../../../pages/links.ts';
import { tiles } from '../../../pages/page.ts';
import type { SessionCommit } from '../../../sessions/overview.ts';
import { timeSpan } from '../../../text/dates.ts';
import { clipped } from '../../../text/printable.ts';
import { authorName } from '../../../text/wording.ts';
import { factsOf, titleOfStory } from '../facts.ts';
import type { Story } from '../story.ts';

/** A longer list folds after this many. */
const MOST_SHOWN = 5;

const RUNNING = markup` <span class="running">Running</span>`;

/** With `links`, the facts lead to their views. */
export function renderHeader(story: Story, links: Links | undefined): Markup {
  const linked = links ? linkedFacts(story, links) : {};
  const facts = factsOf(story).map(([name, value]) => fact(name, linked[name] ?? value));
  return markup`<header>
    <h1>${titleOfStory(story)}</h1>
    <dl class="facts">${facts}</dl>
    ${tiles(story.totals, { withSessions: false })}
  </header>`;
}

export function fact(name: string, value: Content): Markup {
  const isList = name === 'Files' || name === 'Commits';
  return markup`<div${isList && markup` class="whole"`}><dt>${name}</dt><dd>${value}</dd></div>`;
}

function linkedFacts({ summary, files, commits }: Story, links: Links): Record<string, Content> {
  const { author, branches, origin } = summary;
  return {
    Time: [timeSpan(summary.started_at, summary.last_event_at), summary.state === 'active' && RUNNING],
    Author: author && link(links.sessions({ author }), authorName(author)),
    Branch: listed(branches.map((branch) => link(links.sessions({ branch }), branch))),
    Continues: origin && link(links.session({ id: origin }), origin),
    Files: listed(files.map((path) => fileLink(path, links))),
    Commits: commitList(commits, links),
  };
}

export function commitList(commits: readonly SessionCommit[], links: Links): Content {
  return listed(commits.map(({ commit, subject }) => [commitLink(commit, links), ' ', clipped(subject, 60)]));
}

/** A session may have changed files outside the repository too. */
export function fileLink(path: string, links: Links): Content {
  return link(!isAbsolute(path) && !path.startsWith('~') && links.file(path), path);
}

function listed(items: readonly Content[]): Content {
  const parts = items.map((item, index) => [index > 0 && ', ', item]);
  const rest = parts.splice(MOST_SHOWN);
  return [parts, rest.length > 0 && markup`<details><summary> and ${rest.length} more</summary>${rest}</details>`];
}
