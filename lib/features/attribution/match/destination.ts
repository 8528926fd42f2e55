import { mayBeSamePath, weightOf } from '../../../evidence/keys.ts';
import type { Signed } from '../evidence-finder.ts';
import type { Period, FileMatchState } from './state.ts';

/** A commit, or the work tree. */
export interface Revision extends Period {
  /** The keys of a file's lines; undefined if there is no such file. */
  keysAt(path: string): Promise<ReadonlySet<string> | undefined>;
  /** The same in the parent. */
  keysBefore(path: string): Promise<ReadonlySet<string> | undefined>;
}

/**
 * Where a write went, as seen from one changed file:
 * - `here`: to this file, under any name
 * - `moved`: to another file, from which this commit took its lines
 * - `stray`: to another file, which its lines left before they were ever committed
 * - `elsewhere`: to another file, so equal lines here are a copy or an accident
 */
export type Destination = 'here' | 'moved' | 'stray' | 'elsewhere';

/** Equal text of this weight (see `weightOf`) in two different files is taken to be no coincidence. */
export const ELSEWHERE_WEIGHT = 100;

/** Looks up the other files that `matching` went to. Any other write is placed by its path alone. */
export async function locate(
  state: FileMatchState,
  revision: Revision,
  matching: Iterable<Signed>,
): Promise<(write: Signed) => Destination> {
  const { path, oldPath = path } = state.change;
  const isNamed = (write: Signed): boolean => write.path === path || write.path === oldPath;
  const strangers = [...new Set(matching)].filter((write) => !isNamed(write));
  const whole = strangers.length > 0 ? weightOf(state.lines.map(({ key }) => key)) : 0;
  const found = await Promise.all(
    strangers.map(async (write) => [write, await destinationOf(state, revision, write, whole)] as const),
  );
  const places = new Map(found);
  // A bare name such as README.md is the end of many paths, so both must have a folder.
  const isPrefixed = (write: Signed): boolean =>
    mayBeSamePath(write.path, path) && write.path.includes('/') && path.includes('/');
  return (write) => (isNamed(write) ? 'here' : (places.get(write) ?? (isPrefixed(write) ? 'here' : 'elsewhere')));
}

/** `whole` is the weight of the changed file. */
async function destinationOf(
  state: FileMatchState,
  revision: Revision,
  write: Signed,
  whole: number,
): Promise<Destination> {
  const { path, oldPath = path } = state.change;
  const { weight, share } = state.landed(write);
  const isAlike = mayBeSamePath(write.path, path) || mayBeSamePath(write.path, oldPath);
  const isRenamed = share >= 0.5 && weight >= Math.min(ELSEWHERE_WEIGHT, 0.8 * whole);
  if (!isAlike && !isRenamed && weight < ELSEWHERE_WEIGHT) return 'elsewhere';

  const holds = (file: ReadonlySet<string> | undefined): boolean =>
    file !== undefined && weightOf(write.keys.filter((key) => state.isNovel(key) && file.has(key))) >= weight / 2;
  const source = await revision.keysAt(write.path);
  if (holds(source)) return 'elsewhere';
  if (holds(await revision.keysBefore(write.path))) return 'moved';
  if (isRenamed || (isAlike && !source)) return 'here';
  return state.isRecent(write) ? 'stray' : 'elsewhere';
}
