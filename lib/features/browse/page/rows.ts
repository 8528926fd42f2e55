import { markup, type Content, type Markup } from '../../../pages/html.ts';
import type { Links, View } from '../../../pages/links.ts';
import type { Query } from '../query.ts';

/** How many rows a list starts with, and gains at each "Show more". */
export const ROWS_AT_A_TIME = 50;

export interface Row {
  readonly address: string;
  readonly title: Content;
  /** At the row's end. */
  readonly aside?: Content;
  readonly excerpt?: Content;
  readonly facts?: readonly (string | false | null | undefined)[];
}

/** The id lets a refresh find the row again, and so keep the focus on it. */
export function renderRows(rows: readonly Row[]): Markup {
  const items = rows.map(
    ({ address, title, aside, excerpt, facts }) => markup`<a class="row" id="${address}" href="${address}" data-stop>
      <b>${title}</b><span class="aside">${aside}</span>
      ${excerpt && markup`<span class="excerpt">${excerpt}</span>`}
      ${facts && markup`<small>${facts.filter(Boolean).join(' · ')}</small>`}
    </a>`,
  );
  return markup`<div class="rows">${items}</div>`;
}

export function showMore(view: View, query: Query, links: Links): Markup {
  const limit = (query.limit ?? ROWS_AT_A_TIME) + ROWS_AT_A_TIME;
  return markup`<a class="more" href="${links.to(view, { ...query, limit })}" data-in-place>Show more</a>`;
}

/** What a view says in place of its content. */
export function renderBlank(heading: string, advice: Content): Markup {
  return markup`<div class="blank"><h2>${heading}</h2>${advice}</div>`;
}
