import { isVisiting } from '../../capture/visits/visit.ts';
import { findItems, findUsage, type UsageFilter } from '../../index/usage.ts';
import type { FromRepository } from '../../model/summary.ts';
import type { Prices } from '../../settings/settings.ts';
import type { SessionScope } from '../../sessions/scope.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { stemOf } from '../../store/layout.ts';
import { groupBy, uniqueBy } from '../../support/collections.ts';
import { atOwnPrices, readOwnPrices } from '../../usage/own-prices.ts';
import { subtotalsOf, type Subtotal } from '../../usage/subtotals.ts';
import type { SessionUsage } from '../../usage/totals.ts';

/** A session as one repository holds it. */
interface Version extends SessionUsage {
  readonly sessions: Sessions;
  readonly from: FromRepository;
  readonly prices: Prices | undefined;
}

/** What the matching sessions did. A session that can be read only in part is counted so, and is one of the problems. */
export async function countUsage(scope: SessionScope, filter: UsageFilter): Promise<SessionUsage[]> {
  const versions = (await scope.inEach((sessions, from) => versionsIn(sessions, from, filter))).flat();
  if (!scope.isSeveral) return versions.map((one) => ({ session: one.session, subtotals: priced(one, one.subtotals) }));
  const usage: SessionUsage[] = [];
  for (const same of groupBy(versions, ({ session }) => stemOf(session)).values()) {
    usage.push(...(await countOnce(same, filter)));
  }
  return usage;
}

async function versionsIn(sessions: Sessions, from: FromRepository, filter: UsageFilter): Promise<Version[]> {
  const usage = await sessions.query((database) => findUsage(database, filter));
  for (const { session } of usage.filter(({ skipped }) => skipped > 0)) {
    sessions.problems.push(
      `part of session ${session.id} cannot be read and is not counted; \`libra session show\` says why`,
    );
  }
  const prices = readOwnPrices(sessions.store.repository.workTree, sessions.problems);
  return usage.map(({ session, subtotals }) => ({ session, subtotals, sessions, from, prices }));
}

/**
 * Clones hold the same session, and one that changed several repositories has some of its turns in each. It counts for
 * the repository that has the most of it, or else where it started, and each of the others adds only what is new.
 */
async function countOnce(versions: readonly Version[], filter: UsageFilter): Promise<SessionUsage[]> {
  const visits = ({ sessions, session }: Version): number => Number(isVisiting(sessions.store.repository, session));
  const bySize = versions.toSorted(
    (a, b) => b.session.tool_calls - a.session.tool_calls || b.session.turns - a.session.turns || visits(a) - visits(b),
  );
  const distinct = uniqueBy(bySize, ({ session, subtotals }) => JSON.stringify([session.last_event_at, subtotals]));
  const [fullest] = distinct;
  if (!fullest) return [];
  const session = { ...fullest.session, ...fullest.from };
  if (distinct.length === 1) return [{ session, subtotals: priced(fullest, fullest.subtotals) }];
  const counted = new Set<number>();
  const subtotals: Subtotal[] = [];
  for (const version of distinct) {
    const items = await version.sessions.query((database) => findItems(database, stemOf(session), filter));
    const fresh = priced(version, subtotalsOf(items.filter(({ key }) => !counted.has(key))));
    subtotals.push(...fresh.map((subtotal) => ({ ...subtotal, ...version.from })));
    for (const { key } of items) counted.add(key);
  }
  return [{ session, subtotals }];
}

function priced({ prices }: Version, subtotals: readonly Subtotal[]): readonly Subtotal[] {
  return atOwnPrices(subtotals, prices);
}
