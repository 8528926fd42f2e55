import type { Database } from '../../support/sqlite/database.ts';
import { PARTS, type Part } from '../../index/full-text.ts';
import { countMatches, countRows, findScores, type Lookup } from '../../index/postings.ts';
import { isPair, type Term } from './terms.ts';

/** What commands and output weigh beside what was said. */
const PART_WEIGHTS: Readonly<Record<Part, number>> = { said: 1, done: 0.04 };

/** Once the rarer terms have found this many turns, the commoner ones only add to the best of those. */
const ENOUGH_TURNS = 300;

/** A term in more turns than this tells them apart so little that only as many are scored. */
const MOST_TURNS = 3000;

/** What was done with a word adds next to nothing once it was said in this many turns. */
const OFTEN_SAID = 30;

/** One term in one table, and how many turns hold it there. */
interface Counted extends Lookup {
  readonly count: number;
}

interface Source extends Counted {
  readonly term: Term;
  /** What turns a score of FTS5's into ours. */
  readonly factor: number;
  /** About the most that it adds to a turn's score. */
  readonly worth: number;
}

export interface Scope {
  readonly columns: readonly string[];
  /** Undefined for all. */
  readonly turns?: ReadonlySet<number>;
  /** No turn is left out for speed. */
  readonly isWhole: boolean;
}

/** How many turns there are in each table, and for each term, the tables that hold it. */
export interface TermCounts {
  readonly rows: Readonly<Record<Part, number>>;
  readonly terms: readonly (readonly Counted[])[];
}

export function countTerms(database: Database, terms: readonly Term[], scope: Scope): TermCounts {
  const rows = { said: countRows(database, 'said'), done: countRows(database, 'done') };
  return { rows, terms: terms.map((term) => countTerm(database, term, scope)) };
}

/** The BM25 score of the turns that match, the best first. Terms are weighed by `everywhere`, or else by their counts here. */
export function scoreTurns(
  database: Database,
  terms: readonly Term[],
  scope: Scope,
  everywhere?: readonly TermCounts[],
): [turn: number, score: number][] {
  const here = countTerms(database, terms, scope);
  const sourcesOfTerms = terms.map((term, index) => sourcesOf(term, index, here, everywhere ?? [here]));
  const scores = new Map<number, number>();
  const ranked = (): [number, number][] => [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  const most = isQuick(scope) ? MOST_TURNS : undefined;
  let allowed = scope.turns;
  const add = ({ factor }: Source, found: ReadonlyMap<number, number>): void => {
    for (const [turn, score] of found) {
      if (allowed?.has(turn) !== false) scores.set(turn, (scores.get(turn) ?? 0) + factor * score);
    }
  };

  for (const sources of sourcesOfTerms.filter((_, index) => terms[index]?.isRequired)) {
    const found = sources.map((source) => findScores(database, source, { most }));
    allowed = new Set(found.flatMap((turns) => [...turns.keys()]).filter((turn) => allowed?.has(turn) !== false));
    sources.forEach((source, index) => add(source, found[index] ?? new Map()));
  }
  let among: number[] | undefined;
  const best = (): number[] =>
    ranked()
      .slice(0, ENOUGH_TURNS)
      .map(([turn]) => turn);
  const optional = sourcesOfTerms.flat().filter(({ term }) => !term.isRequired);
  for (const source of optional.sort((a, b) => b.worth - a.worth)) {
    if (!scope.isWhole && scores.size >= ENOUGH_TURNS) among ??= best();
    const found = findScores(database, source, { among: source.count > ENOUGH_TURNS ? among : undefined, most });
    // The turns that a rarer term found count, however old they are.
    const isCut = !among && found.size < source.count && scores.size > 0;
    add(source, isCut ? new Map([...found, ...findScores(database, source, { among: best() })]) : found);
  }
  return ranked().filter(([turn]) => allowed?.has(turn) !== false);
}

function countTerm(database: Database, term: Term, scope: Scope): Counted[] {
  const phrase = `"${term.words.join(' ')}"`;
  const whole = countPhrase(database, term, phrase, scope);
  return whole.length === 0 && term.isUnfinished ? countPhrase(database, term, `${phrase}*`, scope) : whole;
}

function countPhrase(database: Database, term: Term, phrase: string, scope: Scope): Counted[] {
  const parts = isPair(term) ? (['said'] as const) : (['said', 'done'] as const);
  let count = 0;
  return parts.flatMap((part) => {
    const wanted = scope.columns.filter((column) => column in PARTS[part]);
    if (wanted.length === 0 || (isQuick(scope) && count >= OFTEN_SAID)) return [];
    const isAll = wanted.length === Object.keys(PARTS[part]).length;
    const lookup = { part, match: `${isAll ? '' : `{${wanted.join(' ')}}: `}${phrase}` };
    count = countMatches(database, lookup);
    return count > 0 ? { ...lookup, count } : [];
  });
}

/**
 * FTS5 gives next to nothing for a term in half of the rows or more, which in a young repository is most terms. So each
 * term is looked up alone, and its weight is exchanged for one that stays above zero.
 */
function sourcesOf(term: Term, index: number, here: TermCounts, everywhere: readonly TermCounts[]): Source[] {
  const sum = (countOf: (counts: TermCounts) => number): number =>
    everywhere.reduce((all, one) => all + countOf(one), 0);
  const turns = sum(({ rows }) => Math.max(rows.said, rows.done));
  return (here.terms[index] ?? []).map((counted) => {
    const { part, count } = counted;
    // A word that is often said is no rarer for being seldom in commands.
    const commonest = sum(({ terms }) =>
      Math.max(0, ...(terms[index] ?? []).map((one) => (part === 'done' || one.part === 'said' ? one.count : 0))),
    );
    const theirs = Math.max(1e-6, Math.log(oddsAgainst(count, here.rows[part])));
    const worth = Math.log(1 + oddsAgainst(commonest, turns)) * term.weight * PART_WEIGHTS[part];
    return { ...counted, term, worth, factor: worth / theirs };
  });
}

/** A filter could rule out all that a shortcut keeps. */
function isQuick({ turns, isWhole }: Scope): boolean {
  return !isWhole && !turns;
}

function oddsAgainst(count: number, rows: number): number {
  return (rows - count + 0.5) / (count + 0.5);
}
