import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { removeIfEmpty, uniqueName } from '../../../support/files.ts';
import { folderOf, foldersAbove, fsPath, decodePath } from '../../../snapshots/byte-paths.ts';
import { entryOf, hasStamp, isSymlink, unsettled, type FileEntry } from '../../../snapshots/scan/file-entry.ts';
import { realFoldersAbove, statOf } from '../../../snapshots/scan/files.ts';
import type { Changes, FileDifference } from '../../../snapshots/scan/file-tree.ts';
import type { SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';

/**
 * Applies the steps, and gives the changes that it made. A file that has changed since it was saved is left alone.
 * Folders that this empties are removed, except `keepFolder`, which is the user's current directory.
 */
export async function applySteps(
  store: SnapshotStore,
  steps: readonly FileDifference[],
  keepFolder?: string,
): Promise<Changes> {
  const root = store.repository.workTree;
  const made = new Map<string, FileEntry | undefined>();
  for (const { path, from, to } of steps) {
    if (to || !from || !hasStamp(from, statOf(root, path))) continue;
    unlinkSync(fsPath(root, path));
    made.set(path, undefined);
  }
  const deleted = [...made.keys()];
  for (const { path, from, to } of steps) {
    if (!to) continue;
    const content = await store.blobs.read(to.oid);
    if (!content) throw new Error(`the saved bytes of ${decodePath(path)} have just gone`);
    if (!(from ? hasStamp(from, statOf(root, path)) : makeRoom(root, path))) continue;
    replace(root, path, to, content);
    const stats = statOf(root, path);
    made.set(path, stats && unsettled(entryOf(stats, to.oid)));
    await yieldToEventLoop();
  }
  for (const path of deleted)
    realFoldersAbove(root, path)
      .reverse()
      .every((folder) => decodePath(folder) !== keepFolder && removeIfEmpty(fsPath(root, folder)));
  return made;
}

/** Makes the folders above a new file, through no symlink, and removes an empty folder that has its name. */
function makeRoom(root: string, path: string): boolean {
  for (const folder of foldersAbove(path).reverse()) {
    const stats = statOf(root, folder);
    if (!stats) mkdirSync(fsPath(root, folder));
    else if (!stats.isDirectory()) return false;
  }
  return !statOf(root, path) || removeEmptyFolders(root, path);
}

function removeEmptyFolders(root: string, path: string): boolean {
  if (!statOf(root, path)?.isDirectory()) return false;
  const names = readdirSync(fsPath(root, path), 'latin1');
  return names.every((name) => removeEmptyFolders(root, `${path}/${name}`)) && removeIfEmpty(fsPath(root, path));
}

/** Writes by renaming, so that no file is ever half written and nothing is written through a symlink or hard link. */
function replace(root: string, path: string, entry: FileEntry, content: Buffer): void {
  const temporary = fsPath(root, posix.join(folderOf(path), `.libra-${uniqueName()}`));
  try {
    if (isSymlink(entry)) symlinkSync(content, temporary);
    else {
      writeFileSync(temporary, content, { flag: 'wx', mode: 0o600 });
      chmodSync(temporary, entry.mode & 0o7777);
    }
    renameSync(temporary, fsPath(root, path));
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
