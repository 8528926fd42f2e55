import { isAbsolute, posix } from 'node:path';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { commitLink, link, type Links } from '../../../pages/links.ts';
import { tiles } from '../../../pages/page.ts';
import type { SessionCommit } from '../../../sessions/overview.ts';
import { timeSpan } from '../../../text/dates.ts';
import { authorName } from '../../../text/wording.ts';
import { factsOf, titleOfStory } from '../facts.ts';
import type { Story } from '../story.ts';

/** What a served page knows besides its session. */
export interface Surroundings {
  readonly links: Links;
  /** The session's. Undefined while they are still being looked for. */
  readonly commits: readonly SessionCommit[] | undefined;
}

/** A longer list folds after this many. */
const MOST_SHOWN = 6;

const RUNNING = markup` <span class="running">Running</span>`;

/** In a served page, the facts lead to their views. */
export function renderHeader(story: Story, served: Surroundings | undefined): Markup {
  const facts = { ...Object.fromEntries(factsOf(story)), ...(served && linkedFacts(story, served)) };
  return markup`<header>
    <h1>${titleOfStory(story)}</h1>
    ${renderFacts(facts)}
    ${tiles(story.totals, { withSessions: false })}
  </header>`;
}

/** Those with no value are left out. The files and the commits come last, each on a line of its own. */
export function renderFacts({ Files, Commits, ...others }: Readonly<Record<string, Content>>): Markup {
  const list = (facts: Readonly<Record<string, Content>>, kind: string): Markup =>
    markup`<dl class="${kind}">${Object.entries(facts).map(([name, value]) => value && markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
  return markup`${list(others, 'facts')}${list({ Files, Commits }, 'facts lists')}`;
}

function linkedFacts({ summary, files }: Story, { links, commits }: Surroundings): Record<string, Content> {
  const { author, branches, origin, started_at, last_event_at, state } = summary;
  const named = (path: string): Markup =>
    markup`<span title="${path}">${fileLink(path, links, posix.basename(path))}</span>`;
  return {
    Time: [timeSpan(started_at, last_event_at), state === 'active' && RUNNING],
    Author: author && link(links.sessions({ author }), authorName(author)),
    Branch: listed(branches.map((branch) => link(links.sessions({ branch }), branch))),
    Continues: origin && link(links.session({ id: origin }), origin),
    Files: listed(files.map(named)),
    Commits: commitList(commits, links),
  };
}

/** It is never empty, so that the page does not move when the commits are found. */
export function commitList(commits: Surroundings['commits'], links: Links): Content {
  const [only, ...others] = commits ?? [];
  if (!only) return markup`<span class="soft">${commits ? 'none found' : '…'}</span>`;
  if (others.length === 0) return [commitLink(only.commit, links), ` ${only.subject}`];
  return listed(
    [only, ...others].map((one) => markup`<span title="${one.subject}">${commitLink(one.commit, links)}</span>`),
  );
}

/** A session may have changed files outside the repository too. */
export function fileLink(path: string, links: Links, name = path): Content {
  return link(!isAbsolute(path) && !path.startsWith('~') && links.file(path), name);
}

function listed(items: readonly Content[]): Content {
  const parts = items.map((item, index) => [index > 0 && ', ', item]);
  const rest = parts.splice(MOST_SHOWN);
  const more = rest.length > 0 && markup`<details><summary> and ${rest.length} more</summary>${rest}</details>`;
  return items.length > 0 && [parts, more];
}
