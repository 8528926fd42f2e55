import { usageError } from '../../model/errors.ts';
import type { Summary } from '../../model/summary.ts';
import { listSessions } from '../../sessions/list.ts';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { touching } from '../../sessions/touched.ts';
import { KINDS } from './kinds.ts';
import type { Hit, Place } from './passages.ts';
import { patternOf } from './pattern.ts';
import { scan } from './scan.ts';
import { snippetOf, type Snippet } from './snippet.ts';

export interface SearchQuery {
  readonly text: string;
  readonly regex?: boolean;
  readonly agent?: string;
  /** Event kinds, or `command` and `output` for the two sides of a tool call. */
  readonly kinds?: readonly string[];
  /** Only sessions that touched this repository-relative file or folder. */
  readonly file?: string;
  /** The start of one session's id. */
  readonly session?: string;
  readonly since?: string;
  readonly until?: string;
  readonly limit?: number;
  /** At most this many matches from one session, so that it does not crowd out the others. */
  readonly perSession?: number;
}

export interface Match extends Place, Snippet {
  readonly session_id: string;
  readonly agent: string;
}

export interface MatchedSession extends Pick<Summary, 'id' | 'agent' | 'title' | 'last_event_at'> {
  /** How many of its events match, whatever the limits. */
  readonly total: number;
}

export interface SearchResult {
  /** One for each event: the latest session's first, and in the order that they happened within it. */
  readonly matches: Match[];
  readonly sessions: MatchedSession[];
  /** A limit left matches out. */
  truncated: boolean;
}

export async function search(
  sessions: Sessions,
  query: SearchQuery,
  onIndexing: (done: number, total: number) => void = () => undefined,
): Promise<SearchResult> {
  const pattern = patternOf(query.text, query.regex ?? false);
  const isWanted = placeFilter(query);
  const { limit = Infinity, perSession = Infinity } = query;
  const result: SearchResult = { matches: [], sessions: [], truncated: false };
  for await (const [summary, found] of scan(sessions, await candidates(sessions, query), pattern, onIndexing)) {
    const { id, agent, title, last_event_at } = summary;
    const hits = onePerEvent(found.filter(({ place }) => isWanted(place)));
    const shown = mostTelling(hits, Math.min(perSession, limit - result.matches.length));
    result.truncated ||= shown.length < hits.length;
    if (hits.length === 0) continue;
    if (shown.length === 0) break;
    result.sessions.push({ id, agent, title, last_event_at, total: hits.length });
    for (const hit of shown) result.matches.push(Object.assign({ session_id: id, agent }, hit.place, snippetOf(hit)));
  }
  return result;
}

async function candidates(sessions: Sessions, { agent, since, until, file, session }: SearchQuery): Promise<Summary[]> {
  const chosen = session === undefined ? undefined : sessions.resolve(session);
  const touches = file === undefined ? undefined : await touching(sessions, file);
  const only = (handle: SessionHandle): boolean => (chosen ?? handle) === handle && (touches?.(handle) ?? true);
  const list = await listSessions(sessions, { agent, since, only });
  return list.sessions.filter(({ started_at }) => until === undefined || started_at < until);
}

function placeFilter({ kinds = [], since = '', until }: SearchQuery): (place: Place) => boolean {
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown !== undefined) throw usageError(`--kind cannot be "${unknown}"`, `Use one of: ${KINDS.join(', ')}.`);
  return ({ kind, field, at }) =>
    (kinds.length === 0 || kinds.includes(kind) || kinds.includes(field === 'input' ? 'command' : field)) &&
    at >= since &&
    (until === undefined || at < until);
}

function onePerEvent(hits: readonly Hit[]): Hit[] {
  return hits.filter(({ place }, index) => place.event_id !== hits[index - 1]?.place.event_id);
}

/** What was said tells more than what a tool was given, and that more than what it printed. The order is kept. */
function mostTelling(hits: readonly Hit[], count: number): readonly Hit[] {
  if (hits.length <= count) return hits;
  const weight = ({ place }: Hit): number =>
    ['input', 'reply', 'prompt'].indexOf(place.field === 'text' ? place.kind : place.field) - (place.subagent ? 4 : 0);
  const kept = new Set(hits.toSorted((a, b) => weight(b) - weight(a)).slice(0, count));
  return hits.filter((hit) => kept.has(hit));
}
