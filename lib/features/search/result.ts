import type { SessionFilter } from '../../index/filter.ts';
import type { Passage } from '../../model/passage.ts';
import type { FromRepository, Summary } from '../../model/summary.ts';
import { stemOf } from '../../store/layout.ts';
import { uniqueBy } from '../../support/collections.ts';
import { snippetOf, type Snippet, type Span } from './snippet.ts';

export interface SearchQuery extends SessionFilter {
  readonly text: string;
  /** Event kinds, or `command` and `output` for the two sides of a tool call. */
  readonly kinds: readonly string[];
  /** At most this many matches. */
  readonly limit: number;
  /** At most this many from one session, so that it does not crowd out the others. */
  readonly perSession: number;
  /** The last word may be unfinished, and the answer must be quick: only ranked text is searched. */
  readonly isTyping?: boolean;
}

export interface Match extends Omit<Passage, 'text'>, Snippet, FromRepository {
  readonly session_id: string;
  readonly agent: string;
}

export interface MatchedSession extends Pick<Summary, 'id' | 'agent' | 'title' | 'last_event_at'>, FromRepository {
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

/** What a search found in one session. */
export interface SessionHits {
  readonly summary: Summary;
  readonly hits: readonly Hit[];
  /** How many it has, whatever the limits. */
  readonly total: number;
  /** Sessions with a higher one come first, whichever repository they are in. */
  readonly rank: number;
}

/** What a search found in one repository, the best first. */
export interface Findings extends FromRepository {
  readonly found: readonly SessionHits[];
  readonly truncated: boolean;
}

/** The best of all repositories' findings. A session that several of them hold is given where it ranks best. */
export function resultOf(findings: readonly Findings[], limit: number): SearchResult {
  const all = findings.flatMap(({ found, repository }) =>
    found.map((one) => ({ ...one, from: repository === undefined ? {} : { repository } })),
  );
  const best = uniqueBy(
    all.sort((a, b) => b.rank - a.rank),
    ({ summary }) => stemOf(summary),
  );
  const result: SearchResult = { matches: [], sessions: [], truncated: findings.some(({ truncated }) => truncated) };
  for (const { summary, hits, total, from } of best) {
    const { id, agent, title, last_event_at } = summary;
    const shown = hits.slice(0, limit - result.matches.length);
    result.truncated ||= shown.length < hits.length;
    if (shown.length > 0) result.sessions.push({ id, agent, title, last_event_at, total, ...from });
    for (const hit of shown) {
      const { text, ...location } = hit.passage;
      result.matches.push({ session_id: id, agent, ...location, ...snippetOf(text, hit), ...from });
    }
  }
  return result;
}
