import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Repository } from '../../git/repository.ts';
import { MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES } from '../limits.ts';
import type { TreeFile } from './base-tree.ts';
import { hasStamp, isSymlink, unsettled, type FileEntry } from './file-entry.ts';
import { contentOf, statOf } from './files.ts';
import { borrowableBlobs } from './staged.ts';

export interface ReadOptions {
  /** Files that changed at or after this time are read again next time, whatever their stamps say. */
  readonly settledBefore: number;
  /** Takes the bytes of a file that was read, and gives their blob id. */
  readonly keep: (content: Buffer) => string;
}

/** Less than this is quicker to copy than to ask git about, and a copy outlives `git gc`. */
const FEW_BYTES = 2 * 1024 * 1024;
const BLOCK_BYTES = 4096;

/** Gives the files their blob ids: borrowed from HEAD, or of a copy. What does not fit stays unsaved. */
export async function readFiles(
  repository: Repository,
  found: readonly TreeFile[],
  options: ReadOptions,
): Promise<TreeFile[]> {
  const bytes = found.reduce((sum, [, { size }]) => sum + size + BLOCK_BYTES, 0);
  const blobs = bytes > FEW_BYTES ? await borrowableBlobs(repository) : undefined;
  const files: TreeFile[] = [];
  const unread = found.filter(([path, entry]) => {
    const blob = blobs?.get(path);
    const isBorrowed = blob?.size === entry.size && entry.size <= MAX_FILE_BYTES;
    if (isBorrowed) files.push([path, { ...entry, oid: blob.oid }]);
    return !isBorrowed;
  });
  let room = MAX_SNAPSHOT_BYTES;
  for (const [index, [path, entry]] of unread.sort(([, a], [, b]) => a.size - b.size).entries()) {
    room -= entry.size + BLOCK_BYTES;
    const fits = room >= 0 && entry.size <= MAX_FILE_BYTES;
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
