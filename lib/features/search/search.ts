import { findStems } from '../../index/sessions.ts';
import { usageError } from '../../model/errors.ts';
import type { Summary } from '../../model/summary.ts';
import type { SessionHandle } from '../../sessions/listing.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { stemOf } from '../../store/layout.ts';
import { KINDS } from './kinds.ts';
import { findHits, type Hit, type Location } from './passages.ts';
import { patternOf } from './pattern.ts';
import { sessionsHolding } from './scan.ts';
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

export interface Match extends Location, Snippet {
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

export async function search(sessions: Sessions, query: SearchQuery): Promise<SearchResult> {
  const pattern = patternOf(query.text, query.regex ?? false);
  const isWanted = locationFilter(query);
  const { limit = Infinity, perSession = Infinity } = query;
  const result: SearchResult = { matches: [], sessions: [], truncated: false };
  const handles = await candidates(sessions, query);
  for await (const { summary, turns, problems } of sessionsHolding(sessions, handles, pattern.needles)) {
    const { id, agent, title, last_event_at } = summary;
    if (problems.length > 0) sessions.problems.push(`session ${id}: ${problems[0]}`);
    const found = findHits(turns, pattern.exact);
    const hits = onePerEvent(found.filter(({ location }) => isWanted(location)));
    const shown = mostImportant(hits, Math.min(perSession, limit - result.matches.length));
    result.truncated ||= shown.length < hits.length;
    if (hits.length === 0) continue;
    if (shown.length === 0) break;
    result.sessions.push({ id, agent, title, last_event_at, total: hits.length });
    for (const hit of shown)
      result.matches.push(Object.assign({ session_id: id, agent }, hit.location, snippetOf(hit.match)));
    if (result.truncated && result.matches.length >= limit) break;
  }
  return result;
}

/** The latest first. */
async function candidates(sessions: Sessions, query: SearchQuery): Promise<SessionHandle[]> {
  const chosen = query.session === undefined ? undefined : stemOf(sessions.resolve(query.session));
  const stems = await sessions.query((database) => findStems(database, query));
  return stems.filter((stem) => (chosen ?? stem) === stem).flatMap((stem) => sessions.listing.all.get(stem) ?? []);
}

function locationFilter({ kinds = [], since = '', until }: SearchQuery): (location: Location) => boolean {
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown !== undefined) throw usageError(`--kind cannot be "${unknown}"`, `Use one of: ${KINDS.join(', ')}.`);
  return ({ kind, field, at }) =>
    (kinds.length === 0 || kinds.includes(kind) || kinds.includes(field === 'input' ? 'command' : field)) &&
    at >= since &&
    (until === undefined || at < until);
}

function onePerEvent(hits: readonly Hit[]): Hit[] {
  return hits.filter(({ location }, index) => location.event_id !== hits[index - 1]?.location.event_id);
}

/** Prompts and replies are kept first, then tools' inputs, then their outputs. The order stays. */
function mostImportant(hits: readonly Hit[], count: number): readonly Hit[] {
  if (hits.length <= count) return hits;
  const weight = ({ location }: Hit): number =>
    ['input', 'reply', 'prompt'].indexOf(location.field === 'text' ? location.kind : location.field) -
    (location.subagent ? 4 : 0);
  const kept = new Set(hits.toSorted((a, b) => weight(b) - weight(a)).slice(0, count));
  return hits.filter((hit) => kept.has(hit));
}
