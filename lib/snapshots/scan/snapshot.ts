import type { Tree } from './tree.ts';

/** The work tree at one moment. */
export interface Snapshot {
  readonly tree: Tree;
  /** The commit that was checked out. */
  readonly head?: string;
  /** What was there but is no part of a snapshot: ignored files and nested repositories. Folders end in `/`. */
  readonly outside: readonly string[];
  /** Files that changed before they could be read. The tree has their last known state, or an unsaved entry. */
  readonly late: readonly string[];
  /** Folders that changed before they could be read, from which a file that was never seen may be missing. */
  readonly lateFolders: readonly string[];
}

/** The work tree as it was read, which is a little later than any hook. */
export interface Sighting extends Snapshot {
  /** When the reading began, in milliseconds. */
  readonly at: number;
  /** The latest time at which a file that it missed can have gone. */
  readonly goneBy: number;
}
