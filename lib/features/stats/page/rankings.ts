import type { Frequency } from '../../../index/usage.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { link } from '../../../pages/links.ts';
import type { Group } from '../../../usage/totals.ts';
import { costText, grouped, tokensText } from '../../../usage/wording.ts';
import { percent } from './chart.ts';

interface Ranked {
  readonly name: string;
  readonly address?: string;
  /** What the bar's length stands for. */
  readonly weight: number;
  readonly figures: readonly string[];
}

type AddressOf = (key: string) => string | undefined;

const SHOWN = 10;

export function card(heading: string, content: Content, variant = ''): Markup {
  return markup`<section class="card ${variant}"><h2>${heading}</h2>${content}</section>`;
}

export function frequencyRanking(all: readonly Frequency[], noun: string, unit: string, addressOf?: AddressOf): Markup {
  const rows = all.map(({ name, times, sessions }) => ({
    name,
    address: addressOf?.(name),
    weight: times,
    figures: [grouped(sessions), grouped(times)],
  }));
  return ranking([noun, 'Sessions', unit], rows);
}

export function groupRanking(
  groups: readonly Group[],
  noun: string,
  addressOf?: AddressOf,
  label = (key: string): string => key,
): Markup {
  const rows = groups.map((group) => ({
    name: group.key === null ? '(unknown)' : label(group.key),
    address: group.key === null ? undefined : addressOf?.(group.key),
    weight: group.cost_usd ?? 0,
    figures: [grouped(group.sessions), tokensText(group.tokens), costText(group)],
  }));
  return ranking([noun, 'Sessions', 'Tokens', 'Cost'], rows);
}

/** `rows` have the greatest weight first. */
export function ranking(headings: readonly string[], rows: readonly Ranked[]): Markup {
  if (rows.length === 0) return markup`<p class="empty">None.</p>`;
  const most = rows[0]?.weight || 1;
  const body = rows.slice(0, SHOWN).map(
    ({ name, address, weight, figures }) => markup`<tr>
      <td title="${name}">
        <svg aria-hidden="true"><rect width="${percent(weight / most)}" height="100%" rx="4"/></svg>
        ${link(address, markup`<span><bdi>${name}</bdi></span>`)}
      </td>
      ${figures.map((figure) => markup`<td>${figure}</td>`)}
    </tr>`,
  );
  return markup`<table class="ranking">
    <thead><tr>${headings.map((heading) => markup`<th>${heading}</th>`)}</tr></thead>
    <tbody>${body}</tbody>
  </table>
  ${rows.length > SHOWN && markup`<p class="empty">and ${grouped(rows.length - SHOWN)} more</p>`}`;
}
