import type { SessionFilter } from '../../index/filter.ts';
import type { Passage } from '../../model/passage.ts';
import type { Summary } from '../../model/summary.ts';
import { snippetOf, type Snippet, type Span } from './snippet.ts';

export interface SearchQuery extends SessionFilter {
  readonly text: string;
  /** Event kinds, or `command` and `output` for the two sides of a tool call. */
  readonly kinds: readonly string[];
  /** At most this many matches. */
  readonly limit: number;
  /** At most this many from one session, so that it does not crowd out the others. */
  readonly perSession: number;
}

export interface Match extends Omit<Passage, 'text'>, Snippet {
  readonly session_id: string;
  readonly agent: string;
}

export interface MatchedSession extends Pick<Summary, 'id' | 'agent' | 'title' | 'last_event_at'> {
  /** How many matches it has, whatever the limits. */
  readonly total: number;
}

export interface SearchResult {
  /** In the order of their sessions. */
  readonly matches: Match[];
  readonly sessions: MatchedSession[];
  /** A limit left matches out. */
  truncated: boolean;
}

/** The part of a passage that matches. */
export interface Hit extends Span {
  readonly passage: Passage;
}

export function addSession(result: SearchResult, summary: Summary, hits: readonly Hit[], total: number): void {
  const { id, agent, title, last_event_at } = summary;
  result.sessions.push({ id, agent, title, last_event_at, total });
  for (const hit of hits) {
    const { text, ...location } = hit.passage;
    result.matches.push({ session_id: id, agent, ...location, ...snippetOf(text, hit) });
  }
}
