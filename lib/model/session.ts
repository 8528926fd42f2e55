import type { AgentTraceEvent } from './event.ts';
import { headingOf } from './heading.ts';
import type { Summary } from './summary.ts';
import { timelineOf, type SessionEvent } from './timeline.ts';
import { turnsOf, type Turn, type ViewTool } from './turn.ts';

/** A session as features read it. */
export interface Session {
  readonly summary: Summary;
  readonly turns: readonly Turn[];
  /** The same in one list, for the output formats that print events as they are. */
  readonly events: readonly SessionEvent[];
  /** Records that were skipped, and why. */
  readonly problems: readonly string[];
  /** A segment is missing or corrupt. Unlike any other problem, that can end while the commit stays the same. */
  readonly lacksSegment?: boolean;
}

export interface SessionRecords extends Pick<Session, 'summary' | 'problems' | 'lacksSegment'> {
  readonly records: readonly AgentTraceEvent[];
}

/** The heading is worked out again, so that a session gains whatever has been learnt since it was stored. */
export function sessionOf({ summary, records, problems, lacksSegment }: SessionRecords, viewTool: ViewTool): Session {
  const events = timelineOf(records);
  return {
    summary: { ...summary, ...headingOf(events) },
    turns: turnsOf(events, viewTool),
    events,
    problems,
    lacksSegment,
  };
}
