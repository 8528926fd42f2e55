import { MARK, type Signed } from '../evidence/evidence.ts';
import { isFiller, weightOf } from '../keys.ts';
import { creditRedacted, creditRewrapped, creditSwaps } from './inexact.ts';
import { creditFiller } from './neighbours.ts';
import type { Pool } from './pool.ts';
import { creditRuns, findRuns, type Run } from './runs.ts';
import { Scene, SURE_WEIGHT, type FileChange } from './scene.ts';
import { ELSEWHERE_WEIGHT, locate, type Revision, type Whereabouts } from './whereabouts.ts';

/** The weight that a run needs if the file has all its lines in other places too. */
const FAMILIAR_WEIGHT = 24;
/** The weight that convinces even if the write is old and little else of it is in the commit. */
const CERTAIN_WEIGHT = 250;

/** Fills in who wrote each added line of `change`. What it gives finds the write behind each removed line. */
export async function matchChange(change: FileChange, revision: Revision, pool: Pool): Promise<() => Signed[]> {
  const scene = new Scene(change, revision);
  const runs = findRuns(scene, pool);
  const whereIs = await locate(
    scene,
    revision,
    runs.map(({ write }) => write),
  );
  creditRuns(
    scene,
    runs.filter((run) => isConvincing(scene, run, whereIs(run.write))),
  );
  for (const line of scene.lines) {
    const { writer, key } = line;
    if (writer && (whereIs(writer) === 'moved' || (scene.isPutBack(key) && !scene.isLive(writer)))) line.carried = true;
  }

  const isHere = (write: Signed): boolean => scene.isInTime(write) && whereIs(write) === 'here';
  const latestFirst = pool.writes.filter(isHere).reverse();
  creditSwaps(scene, pool, latestFirst);
  creditRewrapped(scene, pool, isHere);
  creditRedacted(scene, pool, isHere);
  creditFiller(change.lines);
  return () => removers(scene, latestFirst);
}

function isConvincing(scene: Scene, { write, lines, weight, novelty }: Run, whereabouts: Whereabouts): boolean {
  if (whereabouts === 'elsewhere') return false;
  const isWhole = lines.length === write.keys.length;
  if (whereabouts !== 'here') return novelty >= ELSEWHERE_WEIGHT || (isWhole && novelty > 0);
  if (scene.isLive(write)) return novelty > 0 || weight >= FAMILIAR_WEIGHT || isWhole;
  if (novelty >= (scene.isRecent(write) ? SURE_WEIGHT : CERTAIN_WEIGHT) || (isWhole && novelty > 0)) return true;
  // An old write still explains its lines when a commit only moves or reformats them.
  return weight >= FAMILIAR_WEIGHT && lines.every(({ added, key }) => !added || isFiller(key) || scene.isPutBack(key));
}

/** A write took lines out if they are gone with this change, and it belongs to the change or did nothing else. */
function removers(scene: Scene, writes: readonly Signed[]): Signed[] {
  const open = new Set(scene.change.removed.filter((key) => !isFiller(key)));
  for (const key of scene.lines.map((line) => line.key)) open.delete(key);
  return writes.flatMap((write) => {
    const gone = write.removed.filter((key) => open.has(key) && !scene.change.keeps(key));
    if (gone.length === 0) return [];
    const least = Math.max(weightOf(write.removed) / 2, scene.isRecent(write) ? 0 : SURE_WEIGHT);
    const isDeletion = !write.marks.includes(MARK.written) && weightOf(gone) >= least;
    return scene.isLive(write) || isDeletion ? gone.filter((key) => open.delete(key)).map(() => write) : [];
  });
}
