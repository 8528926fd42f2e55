import { isOwnQuery } from '../../index/own-queries.ts';
import { findCopiedTurns } from '../../index/postings.ts';
import { findStems } from '../../index/sessions.ts';
import { passagesOf, type Passage } from '../../model/passage.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from '../../model/turn.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { stemOf } from '../../store/layout.ts';
import { patternOf } from './pattern.ts';
import type { Findings, Hit, SearchQuery, SessionHits } from './result.ts';
import { sessionsHolding } from './scan.ts';

export interface ExactQuery extends SearchQuery {
  readonly regex?: boolean;
  /** Leaves out what a fork copied and what an agent asked libra, as a ranked search does. */
  readonly withoutEchoes?: boolean;
}

/** One match for each event that holds the text: the latest session's first, and in their order within it. */
export async function searchExactly(sessions: Sessions, query: ExactQuery): Promise<Findings> {
  const { exact, needles } = patternOf(query.text, query.regex ?? false);
  const found: SessionHits[] = [];
  let [room, truncated] = [query.limit, false];
  const stems = await sessions.query((database) => findStems(database, query));
  const handles = stems.flatMap((stem) => sessions.listing.all.get(stem) ?? []);
  for await (const session of sessionsHolding(sessions, handles, needles)) {
    const { summary, problems } = session;
    if (problems.length > 0) sessions.problems.push(`session ${summary.id}: ${problems[0]}`);
    const steps = await stepsToSearch(sessions, session, query);
    const hits = steps.flatMap((step) => firstHitIn(step, exact, query) ?? []);
    const shown = mostImportant(hits, Math.min(query.perSession, room));
    truncated ||= shown.length < hits.length;
    if (hits.length === 0) continue;
    if (shown.length === 0) break;
    found.push({ summary, hits: shown, total: hits.length, rank: Date.parse(summary.last_event_at) });
    room -= shown.length;
    if (truncated && room === 0) break;
  }
  return { found, truncated };
}

async function stepsToSearch(sessions: Sessions, { summary, turns }: Session, query: ExactQuery): Promise<Step[]> {
  const steps = turns.flatMap((turn) => turn.steps);
  if (!query.withoutEchoes) return steps;
  const copied = new Set(query.stem ? [] : await sessions.query((index) => findCopiedTurns(index, stemOf(summary))));
  return steps.filter((step) => !copied.has(step.event.turn) && !isOwnQuery(step));
}

function firstHitIn({ event }: Step, pattern: RegExp, query: SearchQuery): Hit | undefined {
  for (const passage of passagesOf(event)) {
    const match = isWanted(passage, query) && pattern.exec(passage.text);
    if (match) return { passage, start: match.index, end: match.index + match[0].length };
  }
  return undefined;
}

function isWanted({ kind, field, at }: Passage, { kinds, since = '', until }: SearchQuery): boolean {
  const isOfKind = kinds.length === 0 || kinds.includes(kind) || kinds.includes(field === 'input' ? 'command' : field);
  return isOfKind && at >= since && (until === undefined || at < until);
}

/** Prompts and replies are kept first, then tools' inputs, then their outputs. The order stays. */
function mostImportant(hits: readonly Hit[], count: number): readonly Hit[] {
  if (hits.length <= count) return hits;
  const weight = ({ passage }: Hit): number =>
    ['input', 'reply', 'prompt'].indexOf(passage.field === 'text' ? passage.kind : passage.field) -
    (passage.subagent ? 4 : 0);
  const kept = new Set(hits.toSorted((a, b) => weight(b) - weight(a)).slice(0, count));
  return hits.filter((hit) => kept.has(hit));
}
