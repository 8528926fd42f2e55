import {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { posix } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { uniqueName } from '../../../support/files.ts';
import { folderOf, foldersAbove, locate, textOf } from '../../../snapshots/names.ts';
import { entryOf, hasStamp, isSymlink, unsettled, type Entry } from '../../../snapshots/scan/entry.ts';
import { realFoldersAbove, statOf } from '../../../snapshots/scan/files.ts';
import type { Changes, Difference } from '../../../snapshots/scan/tree.ts';
import type { PrivateStore } from '../../../snapshots/store/private-store.ts';

/**
 * Makes the steps, and gives the ones that it made: a file that is no longer what was saved is left alone.
 * Folders that this empties are removed, but for `keepFolder`, where the user's shell is.
 */
export async function applySteps(
  store: PrivateStore,
  steps: readonly Difference[],
  keepFolder?: string,
): Promise<Changes> {
  const root = store.repository.workTree;
  const made = new Map<string, Entry | undefined>();
  for (const { path, from, to } of steps) {
    if (to || !from || !hasStamp(from, statOf(root, path))) continue;
    unlinkSync(locate(root, path));
    made.set(path, undefined);
  }
  const deleted = [...made.keys()];
  for (const { path, from, to } of steps) {
    if (!to) continue;
    const content = await store.blobs.read(to.oid);
    if (!content) throw new Error(`the saved bytes of ${textOf(path)} have just gone`);
    if (!(from ? hasStamp(from, statOf(root, path)) : makeRoom(root, path))) continue;
    replace(root, path, to, content);
    const stats = statOf(root, path);
    made.set(path, stats && unsettled(entryOf(stats, to.oid)));
    await breathe();
  }
  for (const path of deleted)
    realFoldersAbove(root, path)
      .reverse()
      .every((folder) => textOf(folder) !== keepFolder && removeIfEmpty(root, folder));
  return made;
}

/** Makes the folders above a new file, through no symlink, and takes an empty folder out of its place. */
function makeRoom(root: string, path: string): boolean {
  for (const folder of foldersAbove(path).reverse()) {
    const stats = statOf(root, folder);
    if (!stats) mkdirSync(locate(root, folder));
    else if (!stats.isDirectory()) return false;
  }
  return !statOf(root, path) || removeEmptyFolders(root, path);
}

function removeEmptyFolders(root: string, path: string): boolean {
  if (!statOf(root, path)?.isDirectory()) return false;
  const names = readdirSync(locate(root, path), 'latin1');
  return names.every((name) => removeEmptyFolders(root, `${path}/${name}`)) && removeIfEmpty(root, path);
}

function removeIfEmpty(root: string, folder: string): boolean {
  try {
    rmdirSync(locate(root, folder));
    return true;
  } catch {
    return false;
  }
}

/** By renaming, so that no file is ever half written, and nothing is written through a link of either kind. */
function replace(root: string, path: string, entry: Entry, content: Buffer): void {
  const temporary = locate(root, posix.join(folderOf(path), `.libra-${uniqueName()}`));
  try {
    if (isSymlink(entry)) symlinkSync(content, temporary);
    else {
      writeFileSync(temporary, content, { flag: 'wx', mode: 0o600 });
      chmodSync(temporary, entry.mode & 0o7777);
    }
    renameSync(temporary, locate(root, path));
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
