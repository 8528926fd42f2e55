import type { Database } from '../../support/sqlite/database.ts';
import { isNarrowing } from '../../index/filter.ts';
import { columnOf, findPassages, PARTS } from '../../index/full-text.ts';
import { describeTurns, findTurns } from '../../index/postings.ts';
import { findSummary } from '../../index/sessions.ts';
import { groupBy } from '../../support/collections.ts';
import { PassageFinder } from './best-passage.ts';
import type { Findings, Hit, SearchQuery, SessionHits } from './result.ts';
import { countTerms, scoreTurns, type TermCounts } from './scores.ts';
import { termsOf } from './terms.ts';

const COLUMNS = Object.values(PARTS).flatMap((weights) => Object.keys(weights));

/** A turn that changed files is likelier to be the answer than one that only talked of it. */
const EDITING_BONUS = 1.1;

/** How many of the best turns are looked at for each match that is wanted. */
const TURNS_PER_MATCH = 25;

/** How common the words of a query are in one repository. */
export function countQuery(database: Database, query: SearchQuery): TermCounts {
  return countTerms(database, termsOf(query), { columns: columnsOf(query), isWhole: false });
}

/**
 * The sessions whose best turn matches best, each with the best passage of its best turns. Given the counts of all the
 * repositories that are searched, a word weighs the same in each, so that their scores compare.
 */
export function searchRanked(database: Database, query: SearchQuery, counts?: readonly TermCounts[]): Findings {
  const { limit, perSession } = query;
  const terms = termsOf(query);
  const columns = columnsOf(query);
  const turns = isNarrowing(query) ? new Set(findTurns(database, query)) : undefined;
  const all = scoreTurns(database, terms, { columns, turns, isWhole: limit === Infinity }, counts);
  const scores = new Map(all.slice(0, limit * TURNS_PER_MATCH));
  const best = describeTurns(database, [...scores.keys()])
    .filter(({ is_own }) => is_own || query.stem)
    .map(({ turn, stem, is_editing }) => ({
      turn,
      stem,
      score: (scores.get(turn) ?? 0) * (is_editing ? EDITING_BONUS : 1),
    }))
    .sort((a, b) => b.score - a.score);

  const finder = new PassageFinder(terms);
  const hitIn = (turn: number): Hit | [] =>
    finder.best((part) =>
      findPassages(database, turn, part).filter((passage) => columns.includes(columnOf(passage))),
    ) ?? [];
  const found: SessionHits[] = [];
  let count = 0;
  for (const [stem, own] of groupBy(best, (one) => one.stem)) {
    const shown = own.slice(0, Math.min(perSession, limit - count));
    if (!shown[0]) break;
    const hits = shown.flatMap(({ turn }) => hitIn(turn));
    found.push({ summary: findSummary(database, stem), hits, total: own.length, rank: shown[0].score });
    count += hits.length;
  }
  return { found, truncated: count < best.length };
}

function columnsOf({ kinds }: SearchQuery): string[] {
  const wanted = kinds.flatMap((kind) => (kind === 'tool-use' ? ['command', 'output'] : kind));
  return COLUMNS.filter((column) => wanted.length === 0 || wanted.includes(column));
}
