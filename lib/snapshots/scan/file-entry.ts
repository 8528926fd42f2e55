import type { Stats } from 'node:fs';

/** What `lstat` tells. `ctime` is when a file last changed in any way; unlike `mtime`, no program can set it. */
export const STAMPS = ['mode', 'size', 'ctime', 'mtime', 'inode', 'uid', 'gid'] as const;

/** A file or a symlink in the work tree. */
export interface FileEntry extends Readonly<Record<(typeof STAMPS)[number], number>> {
  /** The git blob id of its raw bytes; empty if they were not saved. */
  readonly oid: string;
}

/** Stands for the `inode` of a file so new that it could change again and keep its `ctime`. The next scan rereads it. */
export const UNSETTLED = -1;
export const SYMLINK = 0o120000;

export function entryOf({ mode, size, ctimeMs, mtimeMs, ino, uid, gid }: Stats, oid: string): FileEntry {
  return { oid, mode, size, ctime: ctimeMs, mtime: mtimeMs, inode: ino, uid, gid };
}

/** From numbers in the order of `STAMPS`. */
export function entryFrom(oid: string, stamps: Iterable<number>): FileEntry {
  const [mode = 0, size = 0, ctime = 0, mtime = 0, inode = UNSETTLED, uid = 0, gid = 0] = stamps;
  return { oid, mode, size, ctime, mtime, inode, uid, gid };
}

export function unsettled(entry: FileEntry): FileEntry {
  return { ...entry, inode: UNSETTLED };
}

export function isUnchanged(entry: FileEntry, stats: Stats | undefined): boolean {
  return stats?.ino === entry.inode && hasStamp(entry, stats);
}

/** Like `isUnchanged` without comparing inodes, so that an unsettled entry can match too. */
export function hasStamp(entry: FileEntry, stats: Stats | undefined): boolean {
  return stats?.ctimeMs === entry.ctime && stats.size === entry.size && stats.mode === entry.mode;
}

export function isSymlink({ mode }: FileEntry): boolean {
  return (mode & 0o170000) === SYMLINK;
}

export function gitModeOf(entry: FileEntry): number {
  if (isSymlink(entry)) return SYMLINK;
  return entry.mode & 0o100 ? 0o100755 : 0o100644;
}

export function isSame(a: FileEntry | undefined, b: FileEntry | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.mode !== b.mode || a.size !== b.size) return false;
  return a.oid && b.oid ? a.oid === b.oid : a.ctime === b.ctime;
}
