import type { Repository } from '../git/repository.ts';
import { listFolder } from '../support/files.ts';
import { decodePath } from './byte-paths.ts';
import { snapshotsPath } from './store/folders.ts';
import { SnapshotStore } from './store/snapshot-store.ts';

export interface Coverage {
  /** How many of this work tree's files the latest snapshot could not save, and so no rewind can bring back. */
  readonly uncovered: number;
  /** The first of them. */
  readonly uncovered_files: readonly string[];
  /** How many states rewinds have saved in this clone. */
  readonly saved_states: number;
}

const MOST_NAMED = 20;

export function coverageOf(repository: Repository): Coverage {
  using store = new SnapshotStore(repository);
  const unsaved = store.recentScans()[0]?.tree.unsaved() ?? [];
  return {
    uncovered: unsaved.length,
    uncovered_files: unsaved.sort().slice(0, MOST_NAMED).map(decodePath),
    saved_states: listFolder(snapshotsPath(repository, 'saved')).length,
  };
}
