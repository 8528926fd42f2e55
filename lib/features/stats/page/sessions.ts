import { basename } from 'node:path';
import { dateTime } from '../../../text/dates.ts';
import { totalTokens } from '../../../model/tokens.ts';
import { clipped } from '../../../text/printable.ts';
import type { Report } from '../report.ts';
import { costText, grouped, tokensText } from '../../../usage/wording.ts';
import { authorName } from '../../../text/wording.ts';
import { markup, type Markup } from '../../../pages/html.ts';
import type { Links } from '../../../pages/links.ts';
import { ranking } from './rankings.ts';

/** Rows past these are in the page but hidden, so that a browser lays out only a few of 10,000. */
export const ROWS_AT_FIRST = 25;

/** Short of a stored title, so that one that was cut ends in an ellipsis. */
const LONGEST_TITLE = 98;

const HEADINGS = ['Session', 'Latest', 'Turns', 'Tools', 'Tokens', 'Cost'];

export function sessionTable({ sessions }: Report, idLength: number): Markup {
  const headings = HEADINGS.map(
    (name) =>
      markup`<th${name === 'Latest' && markup` aria-sort="descending"`}><button type="button">${name}</button></th>`,
  );
  return markup`
    <div class="controls" hidden>
      <input id="filter" type="search" aria-label="Filter sessions" placeholder="Filter by title, branch, author, agent, model, date or id">
      <output id="matches"></output>
    </div>
    <table id="sessions">
      <thead><tr>${headings}</tr></thead>
      <tbody>${sessions.map((totals, index) => row(totals, idLength, index >= ROWS_AT_FIRST))}</tbody>
    </table>
    <button id="more" type="button" hidden>Show more</button>`;
}

export function costliestSessions({ sessions }: Report, links: Links): Markup {
  const rows = sessions
    .toSorted((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0))
    .map((totals) => ({
      name: totals.session.title || '(no prompt)',
      address: links.of(totals.session).session(totals.session),
      weight: totals.cost_usd ?? 0,
      figures: [grouped(totals.turns), tokensText(totals.tokens), costText(totals)],
    }));
  return ranking(['Session', 'Turns', 'Tokens', 'Cost'], rows);
}

function row(totals: Report['sessions'][number], idLength: number, isHidden: boolean): Markup {
  const { session, turns, tool_calls, tokens, cost_usd } = totals;
  const facts = [
    session.repository && basename(session.repository),
    session.agent,
    session.model,
    session.branches.join(', '),
    session.author && authorName(session.author),
  ];
  const figure = (value: number, text: string): Markup => markup`<td data-value="${value}">${text}</td>`;
  return markup`<tr data-id="${session.id}"${isHidden && markup` hidden`}>
    <td>
      <b>${clipped(session.title, LONGEST_TITLE) || '(no prompt)'} </b>
      <small><code>${session.id.slice(0, idLength)}</code> ${facts.filter(Boolean).join(' · ')}</small>
    </td>
    ${figure(Date.parse(session.last_event_at), dateTime(session.last_event_at))}
    ${figure(turns, grouped(turns))}
    ${figure(tool_calls, grouped(tool_calls))}
    ${figure(totalTokens(tokens), tokensText(tokens))}
    ${figure(cost_usd ?? -1, costText(totals))}
  </tr>`;
}
