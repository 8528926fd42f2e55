import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Repository } from '../../git/repository.ts';
import { MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES } from '../limits.ts';
import type { TreeFile } from './base-tree.ts';
import { hasStamp, isSymlink, unsettled, type FileEntry } from './file-entry.ts';
import type { FileTree } from './file-tree.ts';
import { contentOf, statOf } from './files.ts';
import { trackedFiles } from './staged.ts';

/** How many bytes a snapshot may have copied before it leaves files of these kinds unsaved. */
export interface Room {
  readonly forNewFiles: number;
  /** For the files that an earlier snapshot left unsaved. */
  readonly forRetries: number;
}

export interface ReadOptions {
  /** Files that changed at or after this time are read again next time, whatever their stamps say. */
  readonly settledBefore: number;
  readonly room: Room;
  /** Takes the bytes of a file that was read, and gives their blob id. */
  readonly keep: (content: Buffer) => string;
}

/** Less than this is quicker to copy than to ask git about, and a copy outlives `git gc`. */
const FEW_BYTES = 2 * 1024 * 1024;
const BLOCK_BYTES = 4096;

/** The files that an earlier snapshot left unsaved, and that there may be room for now. */
export function worthRetrying(earlier: FileTree, { room }: ReadOptions): Set<string> {
  const largest = Math.min(MAX_FILE_BYTES, room.forRetries - BLOCK_BYTES);
  return new Set(earlier.unsaved().filter((path) => (earlier.get(path)?.size ?? Infinity) <= largest));
}

/**
 * Gives the files their blob ids: borrowed from HEAD, or of a copy. What does not fit stays unsaved, so the likeliest
 * to be a person's work go first: edited tracked files, then others that were saved before, and then the smallest.
 */
export async function readFiles(
  repository: Repository,
  found: readonly TreeFile[],
  earlier: FileTree,
  options: ReadOptions,
): Promise<TreeFile[]> {
  const bytes = found.reduce((sum, [, { size }]) => sum + size + BLOCK_BYTES, 0);
  const tracked = bytes > FEW_BYTES ? await trackedFiles(repository) : undefined;
  const files: TreeFile[] = [];
  const unread = found.flatMap(([path, entry]) => {
    const blob = tracked?.blobs.get(path);
    if (blob?.size === entry.size && entry.size <= MAX_FILE_BYTES) {
      files.push([path, { ...entry, oid: blob.oid }]);
      return [];
    }
    const known = earlier.get(path);
    const isRetry = known?.oid === '' && known.ctime === entry.ctime;
    const rank = tracked?.edited.has(path) ? 0 : known?.oid ? 1 : isRetry ? 3 : 2;
    const limit = isRetry ? options.room.forRetries : rank < 2 ? MAX_SNAPSHOT_BYTES : options.room.forNewFiles;
    return { path, entry, rank, limit };
  });
  unread.sort((a, b) => a.rank - b.rank || a.entry.size - b.entry.size);
  let copied = 0;
  for (const [index, { path, entry, limit }] of unread.entries()) {
    const fits = entry.size <= MAX_FILE_BYTES && copied + entry.size + BLOCK_BYTES <= limit;
    if (fits) copied += entry.size + BLOCK_BYTES;
    files.push([path, fits ? read(repository.workTree, path, entry, options) : entry]);
    // The timer that keeps the lock alive can fire only when this loop yields.
    if (index % 64 === 63 || entry.size > FEW_BYTES) await yieldToEventLoop();
  }
  return files;
}

function read(root: string, path: string, entry: FileEntry, { keep }: ReadOptions): FileEntry {
  const content = contentOf(root, path, isSymlink(entry));
  if (!hasStamp(entry, statOf(root, path))) return unsettled({ ...entry, ctime: Date.now() });
  return content ? { ...entry, oid: keep(content) } : entry;
}
