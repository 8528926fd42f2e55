import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import { cached } from '../support/collections.ts';
import { listFolder, listTree } from '../support/files.ts';
import { decodePath } from './byte-paths.ts';
import { removeAndSweep } from './drop.ts';
import { scanPresent } from './present.ts';
import type { FileEntry } from './scan/file-entry.ts';
import type { FileTree } from './scan/file-tree.ts';
import { snapshotsPath, withSnapshotsLock } from './store/folders.ts';
import { readRecord, savedStates, SessionRecord, type StoredSnapshot } from './store/records.ts';
import { SnapshotStore } from './store/snapshot-store.ts';

/** What became of the raw files that held scrubbed text. */
export interface ScrubbedSnapshots {
  /** Files of which such versions were removed. A rewind skips a file whose version is gone. */
  readonly removed: readonly string[];
  /** Files that hold the text in the work tree too, and so keep their copies. */
  readonly in_work_tree: readonly string[];
  /** The ids of the saved states that hold the text. They are a person's own work, and stay. */
  readonly in_saved_states: readonly string[];
}

const NOTHING: ScrubbedSnapshots = { removed: [], in_work_tree: [], in_saved_states: [] };

/**
 * Removes the copies of files that hold one of `values`, but for those that the work tree or a saved state has.
 * Gives null if there are no snapshots.
 */
export async function scrubSnapshots(
  repository: Repository,
  values: readonly string[],
  dryRun: boolean,
): Promise<ScrubbedSnapshots | null> {
  if (!existsSync(snapshotsPath(repository, 'blobs'))) return null;
  if (values.length === 0) return NOTHING;
  using store = new SnapshotStore(repository);
  return await withSnapshotsLock(repository, async () => {
    const holding = copiesHolding(repository, values);
    if (holding.size === 0) return NOTHING;
    const filesIn = finderOf(holding);
    const present = filesIn((await scanPresent(store)).tree);
    const saved = savedStates(repository).map(({ id, after }) => ({
      id,
      files: filesIn(store.trees.loadTree(after.tree)),
    }));
    const kept = new Set([...present, ...saved.flatMap(({ files }) => files)].map(([, { oid }]) => oid));

    const removed = new Set<string>();
    rewriteSnapshots(store, dryRun, (stored) => {
      const snapshot = store.trees.load(stored);
      const files = filesIn(snapshot?.tree).filter(([, { oid }]) => !kept.has(oid));
      if (!snapshot || files.length === 0) return stored;
      for (const [path] of files) removed.add(decodePath(path));
      const unsaved = new Map(files.map(([path, entry]) => [path, { ...entry, oid: '' }]));
      return store.trees.save({ ...snapshot, tree: snapshot.tree.with(unsaved) });
    });
    if (!dryRun) removeAndSweep(repository, []);
    return {
      removed: [...removed].sort(),
      in_work_tree: present.map(([path]) => decodePath(path)).sort(),
      in_saved_states: saved.filter(({ files }) => files.length > 0).map(({ id }) => id),
    };
  });
}

function copiesHolding(repository: Repository, values: readonly string[]): Set<string> {
  const needles = values.flatMap((value) => [Buffer.from(value), Buffer.from(value, 'utf16le')]);
  const holds = (oid: string): boolean => {
    const content = readFileSync(snapshotsPath(repository, 'blobs', oid));
    return needles.some((needle) => content.includes(needle));
  };
  return new Set(listFolder(snapshotsPath(repository, 'blobs')).filter(holds));
}

/** Finds a tree's files that have one of these blobs, and goes through each base only once. */
function finderOf(oids: ReadonlySet<string>): (tree: FileTree | undefined) => [string, FileEntry][] {
  const inBases = new Map<string, string[]>();
  return (tree) => {
    if (!tree) return [];
    const { base } = tree;
    const inBase = cached(inBases, base.name, () => base.paths.filter((index) => oids.has(base.entryAt(index).oid)));
    return [...new Set([...inBase, ...tree.changes.keys()])].flatMap((path): [string, FileEntry][] => {
      const entry = tree.get(path);
      return entry && oids.has(entry.oid) ? [[path, entry]] : [];
    });
  };
}

/** Passes each snapshot of each session through `change`. A record keeps its age, by which it expires. */
function rewriteSnapshots(
  store: SnapshotStore,
  dryRun: boolean,
  change: (snapshot: StoredSnapshot) => StoredSnapshot,
): void {
  for (const path of listTree(snapshotsPath(store.repository, 'sessions'))) {
    const stats = statSync(path);
    const record = stats.isFile() ? readRecord(SessionRecord, path) : undefined;
    if (!record) continue;
    const changed =
      'latest' in record
        ? { ...record, latest: change(record.latest) }
        : { ...record, before: record.before && change(record.before), after: change(record.after) };
    if (dryRun) continue;
    store.writeRecord(path, changed);
    utimesSync(path, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }
}
