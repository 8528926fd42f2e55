import type { Stats } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { headBehindHooks } from '../../capture/journal-witness.ts';
import { peekHead } from '../../git/head.ts';
import type { Repository } from '../../git/repository.ts';
import { MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES } from '../limits.ts';
import { folderOf } from '../names.ts';
import { contentOf, entryOf, hasStamp, isUnchanged, oidOf, statOf, unsettled } from './files.ts';
import { listWorkTree } from './listing.ts';
import type { Sighting } from './snapshot.ts';
import { borrowable } from './staged.ts';
import type { Entry, Tree } from './tree.ts';

export interface Observation extends Sighting {
  /** Files that git or the earlier tree has, and the work tree has not. */
  readonly missing: readonly string[];
  /** Each folder with a listed file, looked at after git listed it. Undefined for one that is no real folder now. */
  readonly folders: ReadonlyMap<string, Stats | undefined>;
}

export interface ObserveOptions {
  /** Files that changed at or after this time are read again next time, whatever their stamps say. */
  readonly settledBefore: number;
  /** Stores a file's bytes. */
  readonly keep: (oid: string, content: Buffer) => void;
  /** Paths to treat as ignored. */
  readonly skip?: (path: string) => boolean;
}

type Found = readonly [path: string, stats: Stats];

/** Less than this is quicker to copy than to ask git about, and a copy outlives `git gc`. */
const FEW_BYTES = 2 * 1024 * 1024;
const BLOCK_BYTES = 4096;

/** Reads the work tree. Only files whose stamps differ from those in `earlier` are opened. */
export async function observe(repository: Repository, earlier: Tree, options: ObserveOptions): Promise<Observation> {
  const { workTree: root } = repository;
  const at = Date.now();
  const asked = Promise.all([listWorkTree(repository), headBehindHooks(repository)]);
  const { head } = peekHead(repository);
  // git walks the folders meanwhile.
  const stale = new Set<string>();
  earlier.forEach((entry, path) => isUnchanged(entry, statOf(root, path)) || stale.add(path));
  const [{ paths, outside }, fromGit] = await asked;

  const changes = new Map<string, Entry | undefined>();
  const found: Found[] = [];
  const folders = new Map<string, Stats | undefined>();
  earlier.forEach((_, path) => paths.has(path) || changes.set(path, undefined));
  for (const path of paths) {
    if (options.skip?.(path)) {
      outside.push(path);
      changes.set(path, undefined);
    } else if (!isRealFolder(root, folderOf(path), folders)) changes.set(path, undefined);
    else if (stale.has(path) || !earlier.get(path)) {
      const stats = statOf(root, path);
      if (stats?.isFile() || stats?.isSymbolicLink()) found.push([path, stats]);
      else changes.set(path, undefined);
      if (stats?.isDirectory() && statOf(root, `${path}/.git`)) outside.push(`${path}/`);
    }
  }
  const missing = [...changes.keys()];
  for (const [path, entry] of await readAll(repository, found, options)) {
    changes.set(path, entry.ctime < options.settledBefore ? entry : unsettled(entry));
  }
  const tree = earlier.with(changes);
  return { tree, head: head ?? fromGit.head, outside, late: [], lateFolders: [], at, missing, folders };
}

/** The index still lists the files of a folder that has become a symlink, and they would be found through it. */
function isRealFolder(root: string, folder: string, known: Map<string, Stats | undefined>): boolean {
  if (!known.has(folder)) {
    const stats = folder === '' || isRealFolder(root, folderOf(folder), known) ? statOf(root, folder) : undefined;
    known.set(folder, stats?.isDirectory() ? stats : undefined);
  }
  return known.get(folder) !== undefined;
}

async function readAll(repository: Repository, found: Found[], options: ObserveOptions): Promise<Map<string, Entry>> {
  const bytes = found.reduce((sum, [, { size }]) => sum + size + BLOCK_BYTES, 0);
  const blobs = bytes > FEW_BYTES ? await borrowable(repository) : undefined;
  const entries = new Map<string, Entry>();
  const unread = found.filter(([path, stats]) => {
    const blob = blobs?.get(path);
    const isBorrowed =
      blob?.size === stats.size && stats.size <= MAX_FILE_BYTES && stats.ctimeMs < options.settledBefore;
    if (isBorrowed) entries.set(path, entryOf(stats, blob.oid));
    return !isBorrowed;
  });
  let room = MAX_SNAPSHOT_BYTES;
  for (const [index, [path, stats]] of unread.sort(([, a], [, b]) => a.size - b.size).entries()) {
    room -= stats.size + BLOCK_BYTES;
    const fits = room >= 0 && stats.size <= MAX_FILE_BYTES;
    entries.set(path, fits ? read(repository.workTree, path, stats, options) : entryOf(stats, ''));
    // The lock's heartbeat needs a turn now and then.
    if (index % 64 === 63 || stats.size > FEW_BYTES) await breathe();
  }
  return entries;
}

function read(root: string, path: string, stats: Stats, { keep }: ObserveOptions): Entry {
  const content = contentOf(root, path, stats.isSymbolicLink());
  const entry = entryOf(stats, content ? oidOf(content) : '');
  if (!hasStamp(entry, statOf(root, path))) return unsettled({ ...entry, oid: '', ctime: Date.now() });
  if (content) keep(entry.oid, content);
  return entry;
}
