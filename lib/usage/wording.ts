import type { Tokens } from '../model/event.ts';
import { totalTokens } from '../model/tokens.ts';
import { compact } from '../text/wording.ts';
import type { Totals } from './totals.ts';

/** `12,345`. `Intl` would add a tenth to the time that `stats` takes. */
export function grouped(count: number | string): string {
  return String(count).replaceAll(/\B(?=(?:\d{3})+(?:\.|$))/g, ',');
}

/** `12.3k`, or `unknown` if the agent reported no counts. */
export function tokensText(tokens: Tokens, format: (count: number) => string = compact): string {
  const total = totalTokens(tokens);
  return total > 0 ? format(total) : 'unknown';
}

/** `1.2k in, 300 out`. A kind with no count is left out, since some agents report only some kinds, or none. */
export function tokenKindsText(tokens: Tokens, format: (count: number) => string = compact): string {
  const { input, output, cache_read, cache_write } = tokens;
  return Object.entries({ in: input, out: output, 'cache read': cache_read, 'cache write': cache_write })
    .flatMap(([kind, count]) => (count > 0 ? `${format(count)} ${kind}` : []))
    .join(', ');
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? '<$0.01' : `$${grouped(amount.toFixed(2))}`;
}

/** `$12.30`, `$12.30+` if some tokens have no price, or `unknown`. */
export function costText({ cost_usd, unpriced_models }: Pick<Totals, 'cost_usd' | 'unpriced_models'>): string {
  return cost_usd === null ? 'unknown' : dollars(cost_usd) + (unpriced_models.length > 0 ? '+' : '');
}

/** How to read the costs. */
export function costNote({ cost_usd, unpriced_models }: Totals): string {
  const basis = 'Costs are estimates at API list prices, in US dollars.';
  if (unpriced_models.length === 0) return basis;
  const mark = cost_usd === null ? '' : '; a + marks a cost that leaves such tokens out';
  return `${basis} No price is known for ${unpriced_models.join(', ')}${mark}.`;
}
