import { MARK } from '../../../evidence/evidence.ts';
import { isFiller, weightOf } from '../../../evidence/keys.ts';
import type { Signed } from '../evidence-finder.ts';
import { creditRedacted, creditRewrapped, creditSwaps } from './inexact.ts';
import { creditFiller } from './neighbours.ts';
import type { CandidateWrites } from './candidates.ts';
import { creditRuns, findRuns, type Run } from './runs.ts';
import { FileMatchState, SURE_WEIGHT, type FileChange } from './state.ts';
import { ELSEWHERE_WEIGHT, locate, type Revision, type Destination } from './destination.ts';

/** The weight that a run needs if the file has all its lines in other places too. */
const FAMILIAR_WEIGHT = 24;
/** A run of this weight is credited even if the write is old and little else of it is in the commit. */
const CERTAIN_WEIGHT = 250;

/** Sets the `writer` of each added line of `change`. Gives a function that finds the write behind each removed line. */
export async function matchChange(
  change: FileChange,
  revision: Revision,
  candidates: CandidateWrites,
): Promise<() => Signed[]> {
  const state = new FileMatchState(change, revision);
  const runs = findRuns(state, candidates);
  const whereIs = await locate(
    state,
    revision,
    runs.map(({ write }) => write),
  );
  creditRuns(
    state,
    runs.filter((run) => isConvincing(state, run, whereIs(run.write))),
  );
  for (const line of state.lines) {
    const { writer, key } = line;
    if (writer && (whereIs(writer) === 'moved' || (state.isPutBack(key) && !state.belongsToChange(writer))))
      line.isMoved = true;
  }

  const isHere = (write: Signed): boolean => state.isBeforeCommit(write) && whereIs(write) === 'here';
  const latestFirst = candidates.writes.filter(isHere).reverse();
  creditSwaps(state, candidates, latestFirst);
  creditRewrapped(state, candidates, isHere);
  creditRedacted(state, candidates, isHere);
  creditFiller(change.lines);
  return () => removers(state, latestFirst);
}

function isConvincing(
  state: FileMatchState,
  { write, lines, weight, novelty }: Run,
  destination: Destination,
): boolean {
  if (destination === 'elsewhere') return false;
  const isWhole = lines.length === write.keys.length;
  if (destination !== 'here') return novelty >= ELSEWHERE_WEIGHT || (isWhole && novelty > 0);
  if (state.belongsToChange(write)) return novelty > 0 || weight >= FAMILIAR_WEIGHT || isWhole;
  if (novelty >= (state.isRecent(write) ? SURE_WEIGHT : CERTAIN_WEIGHT) || (isWhole && novelty > 0)) return true;
  // An old write still explains its lines when a commit only moves or reformats them.
  return weight >= FAMILIAR_WEIGHT && lines.every(({ added, key }) => !added || isFiller(key) || state.isPutBack(key));
}

/** A write took lines out if they are gone with this change, and it belongs to the change or did nothing else. */
function removers(state: FileMatchState, writes: readonly Signed[]): Signed[] {
  const open = new Set(state.change.removed.filter((key) => !isFiller(key)));
  for (const key of state.lines.map((line) => line.key)) open.delete(key);
  return writes.flatMap((write) => {
    const gone = write.removed.filter((key) => open.has(key) && !state.change.keeps(key));
    if (gone.length === 0) return [];
    const least = Math.max(weightOf(write.removed) / 2, state.isRecent(write) ? 0 : SURE_WEIGHT);
    const isDeletion = !write.marks.includes(MARK.written) && weightOf(gone) >= least;
    return state.belongsToChange(write) || isDeletion ? gone.filter((key) => open.delete(key)).map(() => write) : [];
  });
}
