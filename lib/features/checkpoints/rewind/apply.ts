import { chmodSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { removeIfEmpty, uniqueName } from '../../../support/files.ts';
import { isInUse, moveFile, removeFile } from '../../../support/open-files.ts';
import { folderOf, foldersAbove, fsPath, decodePath } from '../../../snapshots/byte-paths.ts';
import { entryOf, hasStamp, isSymlink, unsettled, type FileEntry } from '../../../snapshots/scan/file-entry.ts';
import { realFoldersAbove, statOf } from '../../../snapshots/scan/files.ts';
import type { Changes } from '../../../snapshots/scan/file-tree.ts';
import type { SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import type { Plan } from './plan.ts';

export interface ApplyLimits {
  /** A folder that stays even if it is emptied: the user's current directory. */
  readonly keepFolder?: string;
  /** Stops the work between two files. */
  readonly signal?: AbortSignal;
}

/** Applies a plan, and gives the changes that it made. A file that is in use, or has changed since it was saved, is left alone. */
export async function applyPlan(
  store: SnapshotStore,
  plan: Plan,
  { keepFolder, signal }: ApplyLimits,
): Promise<Changes> {
  const root = store.repository.workTree;
  const { steps, folders } = plan;
  const made = new Map<string, FileEntry | undefined>();
  // A signal is delivered only when this yields.
  const pause = (): Promise<void> => yieldToEventLoop(undefined, { signal });
  for (const { path, from, to } of folders) if (from !== undefined) chmodSync(fsPath(root, path), from | to);

  for (const { path, from, to } of steps) {
    if (to || !from) continue;
    await pause();
    if (hasStamp(from, statOf(root, path)) && unlessInUse(() => removeFile(fsPath(root, path))))
      made.set(path, undefined);
  }
  // Emptied folders go before any is made, so that one whose name has changed in case only gets its old name back.
  const needed = new Set(steps.flatMap(({ path, to }) => (to ? foldersAbove(path) : [])));
  const mayGo = (folder: string): boolean => !needed.has(folder) && decodePath(folder) !== keepFolder;
  for (const path of made.keys())
    realFoldersAbove(root, path)
      .reverse()
      .every((folder) => mayGo(folder) && removeIfEmpty(fsPath(root, folder)));

  const modes = new Map(folders.map(({ path, to }) => [path, to]));
  const created = new Set<string>();
  const makeFolder = (folder: string): void => {
    mkdirSync(fsPath(root, folder), (modes.get(folder) ?? 0o777) | 0o700);
    created.add(folder);
  };
  for (const { path, from, to } of steps) {
    if (!to) continue;
    await pause();
    const content = await store.blobs.read(to.oid);
    if (!content) throw new Error(`the saved bytes of ${decodePath(path)} have just gone`);
    if (!(from ? hasStamp(from, statOf(root, path)) : makeRoom(root, path, makeFolder))) continue;
    if (!unlessInUse(() => replace(root, path, to, content))) continue;
    const stats = statOf(root, path);
    made.set(path, stats && unsettled(entryOf(stats, to.oid)));
  }

  // Last and innermost first, since the final permissions may forbid writing.
  for (const { path, from, to } of folders.toReversed()) {
    const isDue = from !== undefined || created.has(path);
    if (isDue && statOf(root, path)?.isDirectory()) chmodSync(fsPath(root, path), to);
  }
  return made;
}

/** Tells whether the change was made. */
function unlessInUse(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (isInUse(error)) return false;
    throw error;
  }
}

/** Makes the folders above a new file, through no symlink, and removes an empty folder that has its name. */
function makeRoom(root: string, path: string, makeFolder: (folder: string) => void): boolean {
  for (const folder of foldersAbove(path).reverse()) {
    const stats = statOf(root, folder);
    if (!stats) makeFolder(folder);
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
    moveFile(temporary, fsPath(root, path));
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}
