import type { Totals } from './totals.ts';

/** `12,345`. `Intl` would add a tenth to the time that `stats` takes. */
export function grouped(count: number | string): string {
  return String(count).replaceAll(/\B(?=(?:\d{3})+(?:\.|$))/g, ',');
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
