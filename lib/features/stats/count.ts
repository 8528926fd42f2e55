import { findUsage, type UsageFilter } from '../../index/usage.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { atOwnPrices, readOwnPrices } from '../../usage/own-prices.ts';
import type { SessionUsage } from '../../usage/totals.ts';

/** What the matching sessions did. A session that can be read only in part is counted so, and is one of the problems. */
export async function countUsage(sessions: Sessions, filter: UsageFilter): Promise<SessionUsage[]> {
  const usage = await sessions.query((database) => findUsage(database, filter));
  for (const { session } of usage.filter(({ skipped }) => skipped > 0)) {
    sessions.problems.push(
      `part of session ${session.id} cannot be read and is not counted; \`libra agent session show\` says why`,
    );
  }
  const prices = readOwnPrices(sessions.store.repository.workTree, sessions.problems);
  return usage.map((one) => ({ ...one, subtotals: atOwnPrices(one.subtotals, prices) }));
}
