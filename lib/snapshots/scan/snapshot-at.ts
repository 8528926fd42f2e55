import type { Stats } from 'node:fs';
import { ObjectReader } from '../../git/object-reader.ts';
import type { Repository } from '../../git/repository.ts';
import { coveredBy } from '../byte-paths.ts';
import { isSame, type FileEntry } from './file-entry.ts';
import { statOf } from './files.ts';
import type { DetailedScan } from './scan-work-tree.ts';
import type { Scan, Snapshot } from './snapshot.ts';
import { stagedEntries } from './staged.ts';

/** For a file that existed but whose content is unknown. No real file has this size, so it equals none. */
const UNKNOWN = { oid: '', size: -1 };

export interface Scans {
  readonly current: DetailedScan;
  /** The scans before `current`, the latest first. The latest may have been under way when the hook ran. */
  readonly earlier: readonly Scan[];
}

/**
 * The work tree at `cutoff`, from a scan that began later. A file that changed in between gets its last known
 * state and is marked late, unless an earlier scan proves that state.
 *
 * At a turn's end, give its start as `since`: what a file was before the turn says nothing of how the turn left it.
 */
export async function snapshotAt(repository: Repository, scans: Scans, cutoff: number, since = 0): Promise<Snapshot> {
  const { current, earlier } = scans;
  const isLate = (time: number): boolean => cutoff <= time && time <= current.endedAt;
  const lateFolders = [...current.folders].filter(([, stats]) => stats && isLate(stats.ctimeMs)).map(([name]) => name);
  const changed = changedSince(scans, cutoff, isLate);
  const staged = changed.size > 0 ? await verifiedStagedEntries(repository, changed) : undefined;
  const changes = new Map<string, FileEntry | undefined>();
  const late = [];
  for (const path of changed) {
    const prior = earlier.find(({ tree, goneBy }) => !isLate(tree.get(path)?.ctime ?? goneBy));
    const [now, last] = [current.tree.get(path), prior?.tree.get(path)];
    if (last && prior && isLate(prior.at)) {
      changes.set(path, last);
      continue;
    }
    const fromIndex = staged?.get(path);
    const isNewer = fromIndex && fromIndex.ctime < cutoff && fromIndex.ctime > (prior?.at ?? 0);
    const known = isNewer ? withPermissions(fromIndex, last ?? now) : last;
    if (!now && !known) continue;
    late.push(path);
    if (known && (known.ctime >= since || isSame(known, now))) changes.set(path, known);
    else if (now) {
      const isNew = !known && isLate(statOf(repository.workTree, path)?.birthtimeMs ?? cutoff);
      changes.set(path, isNew ? undefined : { ...now, ...UNKNOWN });
    }
  }
  const { head, outside, folderModes } = current;
  return { tree: current.tree.with(changes), head, outside, folderModes, late, lateFolders };
}

function changedSince(
  { current, earlier: [latest, previous] }: Scans,
  cutoff: number,
  isLate: (time: number) => boolean,
): Set<string> {
  const { tree, missing, folders, outside } = current;
  // Moving a folder changes its stamp but neither its modification time nor its files' stamps.
  const wasMoved = (stats: Stats | undefined): boolean => !!stats && isLate(stats.ctimeMs) && !isLate(stats.mtimeMs);
  const moved = [...folders].filter(([, stats]) => wasMoved(stats)).map(([name]) => `${name}/`);
  const isInMoved = coveredBy(moved);
  const hasChanged = (path: string): boolean => {
    const ctime = tree.get(path)?.ctime ?? 0;
    // A clock that was set back passes the old stamps again, but the scan before saw them while they lay ahead.
    return isLate(ctime) && !(latest?.tree.get(path)?.ctime === ctime && ctime > latest.endedAt);
  };
  const paths = new Set(tree.changedSince(cutoff).filter(hasChanged));
  if (moved.length > 0) tree.forEach((_, path) => isInMoved(path) && paths.add(path));
  const isOutside = coveredBy(outside);
  for (const [path, goneBy] of missing) if (isLate(goneBy) && !isOutside(path)) paths.add(path);
  if (latest && previous && isLate(latest.goneBy)) {
    for (const { path, to } of previous.tree.differencesTo(latest.tree)) if (!to && !isOutside(path)) paths.add(path);
  }
  return paths;
}

/** Takes the other permissions from `like`, since the index keeps only the type and the owner's execute bit. */
function withPermissions(staged: FileEntry, like: FileEntry | undefined): FileEntry {
  return like && ((like.mode ^ staged.mode) & 0o170100) === 0 ? { ...staged, mode: like.mode } : staged;
}

/**
 * The index's entries for these paths, without the blob id where the blob is not the file's bytes. The sizes tell:
 * they differ if git converted line ends. git records size 0 for a file that was staged right after it was written.
 */
async function verifiedStagedEntries(repository: Repository, paths: Set<string>): Promise<Map<string, FileEntry>> {
  const entries = await stagedEntries(repository, paths);
  const checker = new ObjectReader(repository, 'check');
  const check = async ([path, entry]: [string, FileEntry]): Promise<void> => {
    const size = (await checker.read(entry.oid))?.size;
    const isSound = size !== undefined && (entry.size === size || entry.size === 0);
    entries.set(path, isSound ? { ...entry, size } : { ...entry, oid: '' });
  };
  await Promise.all([...entries].map(check)).finally(() => checker.close());
  return entries;
}
