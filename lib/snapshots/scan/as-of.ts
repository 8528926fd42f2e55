import type { Stats } from 'node:fs';
import { ObjectReader } from '../../git/object-reader.ts';
import type { Repository } from '../../git/repository.ts';
import { within } from '../names.ts';
import { isSame, type Entry } from './entry.ts';
import { statOf } from './files.ts';
import type { Observation } from './observe.ts';
import type { Sighting, Snapshot } from './snapshot.ts';
import { stagedEntries } from './staged.ts';

/** Not even the size is known, so no file is the same as this. */
const UNKNOWN = { oid: '', size: -1 };

export interface Evidence {
  readonly seen: Observation;
  /** The readings before `seen`, the latest first. That one may have been under way at the hook. */
  readonly earlier: readonly Sighting[];
}

/**
 * The work tree at `cutoff`, from a reading that began later. A file that changed in between gets its last known
 * state and is marked late, unless the earlier reading proves that state.
 *
 * At a turn's end, give its start as `since`: what a file was before the turn says nothing of how the turn left it.
 */
export async function asOf(repository: Repository, evidence: Evidence, cutoff: number, since = 0): Promise<Snapshot> {
  const { seen, earlier } = evidence;
  const lateFolders = [...seen.folders].filter(([, stats]) => stats && stats.ctimeMs >= cutoff).map(([name]) => name);
  const suspects = changedSince(evidence, cutoff);
  const staged = suspects.size > 0 ? await soundStagedEntries(repository, suspects) : undefined;
  const changes = new Map<string, Entry | undefined>();
  const late = [];
  for (const path of suspects) {
    const witness = earlier.find(({ tree, goneBy }) => (tree.get(path)?.ctime ?? goneBy) < cutoff);
    const [now, last] = [seen.tree.get(path), witness?.tree.get(path)];
    if (last && witness && cutoff <= witness.at) {
      changes.set(path, last);
      continue;
    }
    const fromIndex = staged?.get(path);
    const isNewer = fromIndex && fromIndex.ctime < cutoff && fromIndex.ctime > (witness?.at ?? 0);
    const known = isNewer ? withPermissions(fromIndex, last ?? now) : last;
    if (!now && !known) continue;
    late.push(path);
    if (known && (known.ctime >= since || isSame(known, now))) changes.set(path, known);
    else if (now)
      changes.set(path, known || wasBornBefore(repository, path, cutoff) ? { ...now, ...UNKNOWN } : undefined);
  }
  return { tree: seen.tree.with(changes), head: seen.head, outside: seen.outside, late, lateFolders };
}

function changedSince({ seen, earlier: [latest, previous] }: Evidence, cutoff: number): Set<string> {
  const { tree, missing, folders, outside } = seen;
  // Moving a folder changes its stamp but neither its modification time nor its files' stamps.
  const wasMoved = (stats: Stats | undefined): boolean => !!stats && stats.ctimeMs >= cutoff && stats.mtimeMs < cutoff;
  const moved = [...folders].filter(([, stats]) => wasMoved(stats)).map(([name]) => `${name}/`);
  const isInMoved = within(moved);
  const paths = new Set(tree.changedSince(cutoff));
  if (moved.length > 0) tree.forEach((_, path) => isInMoved(path) && paths.add(path));
  const isOutside = within(outside);
  for (const [path, goneBy] of missing) if (goneBy >= cutoff && !isOutside(path)) paths.add(path);
  if (latest && previous && latest.goneBy >= cutoff) {
    for (const { path, to } of previous.tree.differencesTo(latest.tree)) if (!to && !isOutside(path)) paths.add(path);
  }
  return paths;
}

function wasBornBefore({ workTree }: Repository, path: string, cutoff: number): boolean {
  return (statOf(workTree, path)?.birthtimeMs ?? cutoff) < cutoff;
}

/** The index keeps only the type and the owner's execute bit. */
function withPermissions(staged: Entry, like: Entry | undefined): Entry {
  return like && ((like.mode ^ staged.mode) & 0o170100) === 0 ? { ...staged, mode: like.mode } : staged;
}

/**
 * The index has the size that the file had, which differs from its blob's if line ends were converted.
 * It has 0 for a file that was staged right after it was written.
 */
async function soundStagedEntries(repository: Repository, paths: Set<string>): Promise<Map<string, Entry>> {
  const entries = await stagedEntries(repository, paths);
  const checker = new ObjectReader(repository, 'check');
  const check = async ([path, entry]: [string, Entry]): Promise<void> => {
    const size = (await checker.read(entry.oid))?.size;
    const isSound = size !== undefined && (entry.size === size || entry.size === 0);
    entries.set(path, isSound ? { ...entry, size } : { ...entry, oid: '' });
  };
  await Promise.all([...entries].map(check)).finally(() => checker.close());
  return entries;
}
