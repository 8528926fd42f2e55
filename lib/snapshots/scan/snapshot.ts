import type { FileTree } from './file-tree.ts';

/** The work tree at one moment. */
export interface Snapshot {
  readonly tree: FileTree;
  /** The commit that was checked out. */
  readonly head?: string;
  /** What was there but is no part of a snapshot: ignored files and nested repositories. Folders end in `/`. */
  readonly outside: readonly string[];
  /** Files that changed before they could be read. The tree has their last known state, or an unsaved entry. */
  readonly late: readonly string[];
  /** Folders that changed before they could be read. A file that no scan ever saw may have been deleted from them. */
  readonly lateFolders: readonly string[];
}

/** The work tree as it was read, a little after the hook. `snapshotAt` works out from it how it was at the hook. */
export interface Scan extends Snapshot {
  /** When the scan began, in milliseconds. */
  readonly at: number;
  /** The latest time at which any of the files that this scan found missing can have been deleted. */
  readonly goneBy: number;
}
