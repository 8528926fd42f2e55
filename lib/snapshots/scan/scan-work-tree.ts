import type { Stats } from 'node:fs';
import { peekHead } from '../../git/head.ts';
import { reftableHead } from '../../git/reftable-head.ts';
import type { Repository } from '../../git/repository.ts';
import { folderOf } from '../byte-paths.ts';
import type { TreeFile } from './base-tree.ts';
import { entryOf, isUnchanged, unsettled, type FileEntry } from './file-entry.ts';
import { realFoldersAbove, statOf } from './files.ts';
import { listWorkTree } from './listing.ts';
import type { PathList } from '../path-list.ts';
import { readFiles, worthRetrying, type ReadOptions } from './read-files.ts';
import { folderModeEntry, type Scan } from './snapshot.ts';
import { sparseFiles } from './staged.ts';
import { pathsWithNewStamps } from './stamp-index.ts';
import type { FileTree } from './file-tree.ts';

type Folders = Map<string, Stats | undefined>;

/** A scan that has just been made, with the details that are not stored. */
export interface DetailedScan extends Scan {
  /** Files that git or the earlier tree lists but that are gone, each with the latest time it can have been deleted. */
  readonly missing: ReadonlyMap<string, number>;
  /** Each folder with a listed file, looked at after git listed it. Undefined for one that is no real folder now. */
  readonly folders: ReadonlyMap<string, Stats | undefined>;
  /** The part of `outside` that a sparse checkout hides. */
  readonly hidden: readonly string[];
}

export interface ScanOptions extends ReadOptions {
  /** Paths to treat as ignored. */
  readonly skip?: (path: string) => boolean;
  /** Files to read even if they are ignored. */
  readonly also?: readonly string[];
  /** How far the file system's clock is ahead of this machine's. */
  readonly clockLead?: number;
}

/** Reads the work tree. Only files whose stamps differ from those in `earlier` are opened. */
export async function scanWorkTree(
  repository: Repository,
  earlier: FileTree,
  options: ScanOptions,
): Promise<DetailedScan> {
  const { workTree: root } = repository;
  const { skip, also = [], clockLead = 0 } = options;
  const at = Date.now();
  const asked = Promise.all([
    listWorkTree(repository),
    pathsWithNewStamps(repository, earlier.base),
    reftableHead(repository),
  ]);
  const { head } = peekHead(repository);
  const [{ paths, ignored }, stale, fromGit] = await asked;

  const folders = foldersOf(root, paths);
  const { added, removed } = earlier.base.paths.compare(paths);
  const skipped = new Set(skip && paths.filter((index) => skip(paths.at(index))));
  const outside = [...ignored, ...skipped];
  const retried = worthRetrying(earlier, options);
  const forced = new Set(also.filter((path) => (realFoldersAbove(root, path).at(-1) ?? '') === folderOf(path)));
  const changes = new Map<string, FileEntry | undefined>();
  const found: TreeFile[] = [];
  for (const path of new Set([
    ...added,
    ...removed,
    ...stale,
    ...earlier.changes.keys(),
    ...skipped,
    ...retried,
    ...forced,
  ])) {
    const isListed = added.has(path) || (!removed.has(path) && earlier.base.get(path) !== undefined);
    const isInReach = isListed && !skipped.has(path) && (path.endsWith('/') || folders.get(folderOf(path)));
    const stats = isInReach || forced.has(path) ? statOf(root, path) : undefined;
    const known = earlier.get(path);
    if (known && isUnchanged(known, stats) && !retried.has(path)) continue;
    const isRepository = stats?.isDirectory() && statOf(root, `${path}/.git`);
    if (isRepository) outside.push(path.replace(/\/?$/, '/'));
    if (stats?.isFile() || stats?.isSymbolicLink()) found.push([path, entryOf(stats, '')]);
    else if (known || (isListed && !isRepository)) changes.set(path, undefined);
  }
  const gone = [...changes.keys()];
  const sparse = gone.length > 0 ? await sparseFiles(repository) : undefined;
  const hidden = gone.filter((path) => sparse?.has(path));
  const missing = latestDeletionTimes(root, gone);
  const goneBy = [...missing.values()].reduce((a, b) => Math.max(a, b), 0);
  for (const [path, entry] of await readFiles(repository, found, earlier, options)) {
    changes.set(path, entry.ctime < options.settledBefore ? entry : unsettled(entry));
  }
  return {
    tree: earlier.with(changes),
    head: head ?? fromGit.head,
    outside: outside.concat(hidden),
    folderModes: [...folders].flatMap(([path, stats]) => (path && stats ? folderModeEntry(path, stats.mode) : [])),
    late: [],
    lateFolders: [],
    at,
    // Stamps have fractions of a millisecond, which `Date.now` drops.
    endedAt: Date.now() + 1 + clockLead,
    goneBy,
    missing,
    folders,
    hidden,
  };
}

/** Deleting a file changes its folder, so the `ctime` of its nearest remaining folder is an upper bound. */
function latestDeletionTimes(root: string, paths: readonly string[]): Map<string, number> {
  const times = new Map<string, number>();
  const changedAt = (folder: string): number => {
    const known = times.get(folder);
    if (known !== undefined) return known;
    const stats = statOf(root, folder);
    const time = stats?.isDirectory() ? stats.ctimeMs : folder === '' ? Date.now() : changedAt(folderOf(folder));
    times.set(folder, time);
    return time;
  };
  return new Map(paths.map((path) => [path, changedAt(folderOf(path))]));
}

/** Finds which folders are real: the index still lists the files of one that has become a symlink. */
function foldersOf(root: string, paths: PathList): Folders {
  const folders: Folders = new Map([['', statOf(root, '')]]);
  const visit = (folder: string): Stats | undefined => {
    if (!folders.has(folder)) {
      const stats = visit(folderOf(folder)) && statOf(root, folder);
      folders.set(folder, stats?.isDirectory() ? stats : undefined);
    }
    return folders.get(folder);
  };
  paths.folders().forEach(visit);
  return folders;
}
