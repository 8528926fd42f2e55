import { hasCode, messageOf } from '../model/errors.ts';
import { readSettings, type Price, type Prices } from '../settings/settings.ts';
import type { Subtotal } from './subtotals.ts';

/** The prices in the settings. Broken settings give none, and are one of the `problems`, so that reading goes on. */
export function readOwnPrices(workTree: string | undefined, problems: string[] = []): Prices | undefined {
  try {
    return readSettings(workTree).prices;
  } catch (error) {
    if (!hasCode(error, 'bad-settings')) throw error;
    problems.push(`${messageOf(error)}; its prices are not applied`);
    return undefined;
  }
}

/**
 * Subtotals at the repository's own prices, for the models that have one. These prices have no tiers, so they apply
 * to sums, and the index need not know of them.
 */
export function atOwnPrices(subtotals: readonly Subtotal[], prices: Prices | undefined): readonly Subtotal[] {
  return prices ? subtotals.map((subtotal) => atOwnPrice(subtotal, prices)) : subtotals;
}

function atOwnPrice(subtotal: Subtotal, prices: Prices): Subtotal {
  const price = subtotal.model_calls > 0 ? priceOf(subtotal.model, prices) : undefined;
  if (!price) return subtotal;
  const { input, output, cache_read = input, cache_write = input } = price;
  const { tokens } = subtotal;
  const millionths =
    tokens.input * input + tokens.output * output + tokens.cache_read * cache_read + tokens.cache_write * cache_write;
  return { ...subtotal, cost: millionths / 1e6, unpriced_calls: 0 };
}

function priceOf(model: string, prices: Prices): Price | undefined {
  return prices.get(model) ?? prices.get(model.replace(/-(?:\d{8}|\d{4}-\d\d-\d\d)$/, ''));
}
