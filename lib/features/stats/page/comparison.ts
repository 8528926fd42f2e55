import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { tile } from '../../../pages/page.ts';
import { authorName, plural, percentage } from '../../../text/wording.ts';
import type { CommitTotals } from '../../../usage/periods.ts';
import type { Totals } from '../../../usage/totals.ts';
import { costText, grouped } from '../../../usage/wording.ts';
import type { ComparedGroup, Comparison } from '../comparison.ts';
import type { Destinations } from './destinations.ts';
import { card, ranking } from './rankings.ts';

/** What a report leads with. `commits` is undefined while they are still being counted. */
export function renderComparison(comparison: Comparison, commits: CommitTotals | undefined, to?: Destinations): Markup {
  const { totals, previous, since, until } = comparison;
  const spend = (
    groups: readonly ComparedGroup[],
    by: 'branch' | 'author',
    label = (key: string): string => key,
  ): Markup =>
    ranking(
      [by === 'branch' ? 'Branch' : 'Author', 'Before', 'Cost', 'Change'],
      groups.map((group) => ({
        name: group.key === null ? '(unknown)' : label(group.key),
        address:
          group.key === null
            ? undefined
            : to?.sessions({ [by]: group.key, ...(group.sessions > 0 && { since, until }) }),
        weight: group.cost_usd ?? 0,
        figures: [spent(group.previous), spent(group), change(group.cost_usd, group.previous.cost_usd)],
      })),
    );
  const waiting = markup`<span class="soft">…</span>`;
  return markup`
    <dl class="tiles">
      ${tile('Estimated spend', spent(totals), against(totals.cost_usd, previous.cost_usd, spent(previous)))}
      ${tile('Sessions', grouped(totals.sessions), against(totals.sessions, previous.sessions))}
      ${commits ? tile('Commits', grouped(commits.commits), against(commits.commits, commits.previous_commits)) : tile('Commits', waiting)}
      ${commits ? shareTile(commits) : tile(SHARE, waiting)}
    </dl>
    <div class="cards">
      ${card('Spend by branch', spend(comparison.branches, 'branch'))}
      ${card('Spend by author', spend(comparison.authors, 'author', authorName))}
    </div>`;
}

const SHARE = 'Lines by agents';

function shareTile({ commits, examined_commits, added_lines, agent_lines }: CommitTotals): Markup {
  if (added_lines === 0) return tile(SHARE, '–', 'no new lines');
  const sample = examined_commits < commits && ` in the last ${plural(examined_commits, 'commit')}`;
  return tile(SHARE, percentage(agent_lines, added_lines), [`of ${grouped(added_lines)} new`, sample]);
}

function spent(totals: Totals): string {
  return totals.sessions === 0 ? '–' : costText(totals);
}

function against(now: number | null, before: number | null, text = grouped(before ?? 0)): Content {
  return before ? `${change(now, before)} from ${text}` : before === 0 || text === '–' ? 'none before' : undefined;
}

/** `+12%`, or `×14` where a percentage would be hard to read. */
function change(now: number | null, before: number | null): string {
  if (!before) return now ? 'new' : '';
  const ratio = (now ?? 0) / before;
  if (ratio >= 10) return `×${grouped(Math.round(ratio))}`;
  return `${ratio < 1 ? '−' : '+'}${Math.round(100 * Math.abs(ratio - 1))}%`;
}
