import type { SessionFilter } from '../index/filter.ts';
import { countSessions, findStems, findSummaries } from '../index/sessions.ts';
import { type FromRepository, asOfNow, type Summary } from '../model/summary.ts';
import { stemOf } from '../store/layout.ts';
import { compareText, uniqueBy } from '../support/collections.ts';
import type { SessionScope } from './scope.ts';

export type ListedSession = Summary & FromRepository;

export interface SessionList {
  readonly sessions: ListedSession[];
  /** How many match, whatever the limit. */
  readonly total: number;
}

/** The summaries of the sessions that match, the latest first. One that several repositories hold is given once. */
export async function listSessions(
  scope: SessionScope,
  filter: SessionFilter = {},
  limit?: number,
): Promise<SessionList> {
  const lists = await scope.inEach((sessions, from) =>
    sessions.query((database) => ({
      found: findSummaries(database, filter, limit).map((summary) => ({ ...asOfNow(summary), ...from })),
      total: countSessions(database, filter),
      stems: scope.isSeveral ? findStems(database, filter, { onlyListed: true }) : [],
    })),
  );
  const found = lists.flatMap((list) => list.found).sort((a, b) => compareText(b.last_event_at, a.last_event_at));
  const total = lists.length > 1 ? new Set(lists.flatMap(({ stems }) => stems)).size : (lists[0]?.total ?? 0);
  return { sessions: uniqueBy(found, stemOf).slice(0, limit), total };
}
