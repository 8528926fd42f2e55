import { asOfNow, type Summary } from '../model/summary.ts';
import type { SessionHandle, Sessions } from './sessions.ts';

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

const TIME_LENGTH = '2027-01-01T00:00:00.000Z'.length;

/** The summaries of the sessions that match, the latest first. */
export async function listSessions(sessions: Sessions, filter: SessionFilter = {}): Promise<SessionList> {
  const { agent, since = '', branch, only, limit } = filter;
  // The time leads each line, so that sessions are sorted and cut without parsing the ones left out.
  const lines = await sessions.derive({
    name: 'summaries-1',
    concurrency: 512,
    async compute(handle) {
      const summary = await sessions.summary(handle);
      return summary ? summary.last_event_at + JSON.stringify(summary) : '';
    },
  });
  const parse = (line: string): Summary => JSON.parse(line.slice(TIME_LENGTH)) as Summary;
  const matching = sessions.handles
    .map((handle, index) =>
      (agent ?? handle.agent) === handle.agent && (only?.(handle) ?? true) ? (lines[index] ?? '') : '',
    )
    .filter((line) => line !== '' && line >= since && (branch === undefined || parse(line).branches.includes(branch)))
    .sort()
    .reverse();
  return { sessions: matching.slice(0, limit).map(parse).map(asOfNow), total: matching.length };
}
