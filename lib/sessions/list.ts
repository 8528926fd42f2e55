import { asOfNow, type Summary } from '../model/summary.ts';
import { asciiJson } from '../support/json.ts';
import { ByTime } from './by-time.ts';
import type { SessionHandle } from './roster.ts';
import type { Sessions } from './sessions.ts';

export interface SessionFilter {
  readonly agent?: string;
  /** Sessions with an event at or after this time. */
  readonly since?: string;
  readonly branch?: string;
  /** A further condition, tested before a summary is read. */
  readonly only?: (handle: SessionHandle) => boolean;
  readonly limit?: number;
}

export interface SessionList {
  readonly sessions: Summary[];
  /** How many match, whatever the limit. */
  readonly total: number;
}

/** The summaries of the sessions that match, the latest first. */
export async function listSessions(sessions: Sessions, filter: SessionFilter = {}): Promise<SessionList> {
  const { agent, since, branch, only, limit = Infinity } = filter;
  const index = await ByTime.load(sessions, {
    name: 'summaries-2',
    concurrency: 512,
    async describe(handle) {
      const summary = await sessions.summary(handle);
      return summary && { at: summary.last_event_at, text: asciiJson(summary) };
    },
  });
  const isFiltered = [agent, since, branch, only].some((condition) => condition !== undefined);
  const matching: string[] = [];
  for (const { at, handle, text } of index.rows(branch === undefined ? undefined : asciiJson(branch))) {
    if (at < (since ?? '') || (!isFiltered && matching.length >= limit)) break;
    const isChosen = (agent ?? handle.agent) === handle.agent && (only?.(handle) ?? true);
    if (isChosen && (branch === undefined || parse(text).branches.includes(branch))) matching.push(text);
  }
  return {
    sessions: matching.slice(0, limit).map(parse).map(asOfNow),
    total: isFiltered ? matching.length : index.count(),
  };
}

const parse = (text: string): Summary => JSON.parse(text) as Summary;
