import { MARK, type Signed } from '../evidence/evidence.ts';
import { isFiller, mayBeSamePath, weightOf } from '../keys.ts';
import { creditRedacted, creditRewrapped, creditSwaps } from './inexact.ts';
import { creditFiller } from './neighbours.ts';
import type { Pool } from './pool.ts';
import { creditRuns, findRuns, type Run } from './runs.ts';
import { Scene, type FileChange, type Period } from './scene.ts';

/** A commit, or the work tree. */
export interface Revision extends Period {
  /** The keys of a file's lines; undefined if there is no such file. */
  keysAt(path: string): Promise<ReadonlySet<string> | undefined>;
}

/** Weights, in characters, that a match needs: of old lines in a live write; of any write; of one to another file. */
const FAMILIAR_WEIGHT = 24;
const SURE_WEIGHT = 40;
const ELSEWHERE_WEIGHT = 100;

/** Fills in who wrote each added line of `change`, and gives the write behind each removed line that has one. */
export async function matchChange(change: FileChange, revision: Revision, pool: Pool): Promise<Signed[]> {
  const scene = new Scene(change, revision);
  const runs = findRuns(scene, pool);
  const isHere = await placeWrites(scene, revision, runs);
  creditRuns(
    scene,
    runs.filter((run) => isConvincing(scene, run, isHere(run.write))),
  );
  const latestFirst = pool.writes.filter((write) => scene.isInTime(write) && isHere(write) === true).reverse();
  creditSwaps(scene, pool, latestFirst);
  creditRewrapped(scene, pool, (write) => isHere(write) === true);
  creditRedacted(scene, latestFirst);
  creditFiller(change.lines);
  return removers(scene, latestFirst);
}

/** Whether a write was to this file, under any name; `left` if it was to another, which no longer has its lines. */
type Whereabouts = boolean | 'left';

async function placeWrites(
  scene: Scene,
  revision: Revision,
  runs: readonly Run[],
): Promise<(write: Signed) => Whereabouts> {
  const { path, oldPath = path } = scene.change;
  const isNamed = (write: Signed): boolean => write.path === path || write.path === oldPath;
  const whole = weightOf(scene.lines.map(({ key }) => key));
  const place = async (write: Signed): Promise<Whereabouts> => {
    const { weight, share } = scene.landed(write);
    const isAlike = mayBeSamePath(write.path, path) || mayBeSamePath(write.path, oldPath);
    const isRenamed = share >= 0.5 && (weight >= ELSEWHERE_WEIGHT || weight >= 0.8 * whole);
    if (!isAlike && !isRenamed && weight < ELSEWHERE_WEIGHT) return false;
    const source = await revision.keysAt(write.path);
    if (!source) return isAlike || isRenamed || 'left';
    // If the lines are still where the agent put them, these are someone's copy.
    const stayed = weightOf(write.keys.filter((key) => scene.isNovel(key) && source.has(key)));
    return stayed < weight / 2 && (isRenamed || 'left');
  };
  const strangers = new Set(runs.map(({ write }) => write).filter((write) => !isNamed(write)));
  const places = new Map(await Promise.all([...strangers].map(async (write) => [write, await place(write)] as const)));
  return (write) =>
    isNamed(write) ||
    (places.get(write) ?? (write.path.includes('/') && path.includes('/') && mayBeSamePath(write.path, path)));
}

function isConvincing(scene: Scene, { write, lines, weight, novelty }: Run, whereabouts: Whereabouts): boolean {
  if (whereabouts !== true) return whereabouts === 'left' && novelty >= ELSEWHERE_WEIGHT && lines.length >= 3;
  if (novelty >= SURE_WEIGHT) return true;
  return scene.isLive(write) && (novelty > 0 || weight >= FAMILIAR_WEIGHT || lines.length === write.keys.length);
}

/** A write took lines out if most of what it removed is gone with this change, and was not put back. */
function removers(scene: Scene, writes: readonly Signed[]): Signed[] {
  const present = new Set(scene.lines.map(({ key }) => key));
  const open = new Set(scene.change.removed.filter((key) => !isFiller(key) && !present.has(key)));
  return writes.flatMap((write) => {
    const gone = write.removed.filter((key) => open.has(key));
    const isDeletion = !write.marks.includes(MARK.written) && weightOf(gone) >= weightOf(write.removed) / 2;
    if (!scene.isLive(write) && !isDeletion) return [];
    return gone.filter((key) => open.delete(key)).map(() => write);
  });
}
