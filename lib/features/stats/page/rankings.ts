import { totalTokens } from '../../../model/tokens.ts';
import type { Frequency } from '../../../index/usage.ts';
import type { Group } from '../../../usage/totals.ts';
import { costText, grouped } from '../../../usage/wording.ts';
import { compact } from '../../../text/wording.ts';
import { markup, type Markup } from '../../../pages/html.ts';
import { percent } from './chart.ts';

interface Ranked {
  readonly name: string;
  /** What the bar's length stands for. */
  readonly weight: number;
  readonly figures: readonly string[];
}

const SHOWN = 10;

export function frequencyRanking(frequencies: readonly Frequency[], noun: string, unit: string): Markup {
  const rows = frequencies.map(({ name, times, sessions }) => ({
    name,
    weight: times,
    figures: [grouped(sessions), grouped(times)],
  }));
  return ranking([noun, 'Sessions', unit], rows);
}

export function groupRanking(groups: readonly Group[], noun: string, label = (key: string): string => key): Markup {
  const rows = groups.map((group) => ({
    name: group.key === null ? '(unknown)' : label(group.key),
    weight: group.cost_usd ?? 0,
    figures: [grouped(group.sessions), compact(totalTokens(group.tokens)), costText(group)],
  }));
  return ranking([noun, 'Sessions', 'Tokens', 'Cost'], rows);
}

function ranking(headings: readonly string[], rows: readonly Ranked[]): Markup {
  if (rows.length === 0) return markup`<p class="empty">None.</p>`;
  const most = rows[0]?.weight || 1;
  const body = rows.slice(0, SHOWN).map(
    ({ name, weight, figures }) => markup`<tr>
      <td title="${name}">
        <svg aria-hidden="true"><rect width="${percent(weight / most)}" height="100%" rx="4"/></svg>
        <span><bdi>${name}</bdi></span>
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
