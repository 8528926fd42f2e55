import { basename } from 'node:path';
import type { FromRepository, Summary } from '../../../model/summary.ts';
import { totalTokens } from '../../../model/tokens.ts';
import { markup, type Content } from '../../../pages/html.ts';
import { link, type Links } from '../../../pages/links.ts';
import type { Page } from '../../../pages/page.ts';
import type { ListedSession } from '../../../sessions/list.ts';
import { groupBy } from '../../../support/collections.ts';
import { dateTime, spokenDay } from '../../../text/dates.ts';
import { clipped } from '../../../text/printable.ts';
import { authorName, plural, someOf } from '../../../text/wording.ts';
import { grouped, tokensText } from '../../../usage/wording.ts';
import type { Query } from '../query.ts';
import { filters, renderForm, searchBox } from './form.ts';
import { renderBlank, renderRows, showMore, type Row } from './rows.ts';

/** A session that a search found, with its best passage. */
export interface Found extends Pick<Summary, 'id' | 'agent' | 'title' | 'last_event_at'>, FromRepository {
  readonly turn: number;
  readonly kind: string;
  readonly tool?: string;
  readonly snippet: string;
  readonly highlight: readonly [start: number, end: number];
}

type Listed = ListedSession & { readonly private: boolean };

/** Short of a stored title, so that one that was cut ends in an ellipsis. */
const LONGEST_TITLE = 98;

const FIRST_STEPS = markup`<dl>
  <dt><code>libra enable</code></dt><dd>records the next ones</dd>
  <dt><code>libra import</code></dt><dd>brings in the ones that your agents have kept</dd>
  <dt><code>libra pull</code></dt><dd>brings in your teammates'</dd>
</dl>`;

export const STILL_SEARCHING = markup`<p class="count" role="status">No such word so far. Reading the tools' output too…</p>`;

/** The search box and the filters, above `results`. `recent` are the latest sessions, whatever the filters. */
export function sessionsPage(query: Query, recent: readonly Summary[], results: Content, links: Links): Page {
  const controls = [searchBox(query, 'Search, or ask a question'), filters('', query, recent, links)];
  const blank = recent.length === 0 ? renderBlank('No sessions yet', FIRST_STEPS) : noMatch(query, links);
  const body = markup`${renderForm('', query, controls)}<main id="results">${results ?? blank}</main>`;
  return { title: query.q ?? 'Sessions', kind: '', body };
}

function noMatch({ q, agent, author, branch, since, until, file }: Query, links: Links): Content {
  const isFiltered = [agent, author, branch, since, until, file].some(Boolean);
  const advice = isFiltered ? link(links.to('', { q }), 'Remove the filters') : 'Try fewer or other words.';
  return renderBlank(q ? `Nothing matches “${clipped(q, 60)}”` : 'No sessions match', markup`<p>${advice}</p>`);
}

/** Under a heading for each day. Undefined if there are none. `branch` is one whose review to offer. */
export function renderList(
  sessions: readonly Listed[],
  total: number,
  query: Query,
  links: Links,
  branch?: string,
): Content {
  if (total === 0) return undefined;
  const days = groupBy(sessions, ({ last_event_at }) => spokenDay(last_event_at));
  return [
    markup`<p class="count" role="status">
      ${grouped(total)} ${total === 1 ? 'session' : 'sessions'}
      ${branch && [' · ', link(links.to('review', { range: branch }), `Review ${branch}`)]}
    </p>`,
    Array.from(
      days,
      ([day, own]) =>
        markup`<section id="${day.replaceAll(' ', '-')}"><h2>${day}</h2>${renderRows(own.map((one) => listed(one, links)))}</section>`,
    ),
    total > sessions.length && showMore('', query, links),
  ];
}

function listed(session: Listed, links: Links): Row {
  const { state, last_event_at, turns, tokens, branches, author } = session;
  const isRunning = state === 'active';
  return {
    address: links.of(session).session(session, isRunning && turns > 1 ? turns : undefined),
    title: titleOf(session),
    aside: [
      session.private && markup`<span class="chip">Private</span>`,
      isRunning && markup`<span class="running">Running</span>`,
      dateTime(last_event_at).slice(11),
    ],
    facts: [
      ...placeOf(session),
      author && authorName(author),
      someOf(branches.toReversed(), 2),
      plural(turns, 'turn'),
      totalTokens(tokens) > 0 && `${tokensText(tokens)} tokens`,
    ],
  };
}

/** The best first. Undefined if there are none. */
export function renderFound(found: readonly Found[], hasMore: boolean, query: Query, links: Links): Content {
  if (found.length === 0) return undefined;
  const rows = found.map((one): Row => {
    const { snippet, highlight, turn } = one;
    const [start, end] = highlight;
    return {
      address: links.of(one).session(one, turn),
      title: titleOf(one),
      aside: spokenDay(one.last_event_at),
      excerpt: [snippet.slice(0, start), markup`<mark>${snippet.slice(start, end)}</mark>`, snippet.slice(end)],
      facts: [...placeOf(one), `turn ${turn}`, one.tool ?? one.kind],
    };
  });
  return [
    markup`<p class="count" role="status">${hasMore && 'The best '}${plural(found.length, 'session')}</p>`,
    renderRows(rows),
    hasMore && showMore('', query, links),
  ];
}

function titleOf({ title }: Pick<Summary, 'title'>): string {
  return clipped(title, LONGEST_TITLE) || '(no prompt)';
}

function placeOf({ repository, agent }: FromRepository & Pick<Summary, 'agent'>): string[] {
  return repository ? [basename(repository), agent] : [agent];
}
