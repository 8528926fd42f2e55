import type { FileTree } from './file-tree.ts';

/** The work tree at one moment. */
export interface Snapshot {
  readonly tree: FileTree;
  /** The commit that was checked out. */
  readonly head?: string;
  /**
   * What was there but is no part of a snapshot: ignored files, nested repositories, and files that a sparse
   * checkout hid. Folders end in `/`.
   */
  readonly outside: readonly string[];
  /** `755 src/app` for each folder that holds a file. The snapshots of release 0.1 have none. */
  readonly folderModes?: readonly string[];
  /** Files that changed before they could be read. The tree has their last known state, or an unsaved entry. */
  readonly late: readonly string[];
  /** Folders that changed before they could be read. A file that no scan ever saw may have been deleted from them. */
  readonly lateFolders: readonly string[];
}

/** The work tree as it was read, a little after the hook. `snapshotAt` works out from it how it was at the hook. */
export interface Scan extends Snapshot {
  /** When the scan began, in milliseconds. */
  readonly at: number;
  /** When it ended, by the file system's clock. A later stamp is from before the clock was set back. */
  readonly endedAt: number;
  /** The latest time at which any of the files that this scan found missing can have been deleted. */
  readonly goneBy: number;
}

export function folderModeEntry(path: string, mode: number): string {
  return `${(mode & 0o7777).toString(8)} ${path}`;
}

/** Each folder's permissions, by path. */
export function folderModesOf({ folderModes = [] }: Snapshot): Map<string, number> {
  return new Map(folderModes.map((entry) => [entry.slice(entry.indexOf(' ') + 1), Number.parseInt(entry, 8)]));
}
