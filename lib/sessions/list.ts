import type { SessionFilter } from '../index/filter.ts';
import { countSessions, findSummaries } from '../index/sessions.ts';
import { asOfNow, type Summary } from '../model/summary.ts';
import type { Sessions } from './sessions.ts';

export interface SessionList {
  readonly sessions: Summary[];
  /** How many match, whatever the limit. */
  readonly total: number;
}

/** The summaries of the sessions that match, the latest first. */
export function listSessions(sessions: Sessions, filter: SessionFilter = {}, limit?: number): Promise<SessionList> {
  return sessions.query((database) => ({
    sessions: findSummaries(database, filter, limit).map(asOfNow),
    total: countSessions(database, filter),
  }));
}
