import type { Stats } from 'node:fs';

/** What `lstat` tells. `ctime` is when a file last changed in any way; unlike `mtime`, no program can set it. */
export const STAMPS = ['mode', 'size', 'ctime', 'mtime', 'inode', 'uid', 'gid'] as const;

/** A file or a symlink in the work tree. */
export interface Entry extends Readonly<Record<(typeof STAMPS)[number], number>> {
  /** The git blob id of its raw bytes; empty if they were not saved. */
  readonly oid: string;
}

/** The `inode` of a file that is so fresh that it could change again and keep its `ctime`. */
export const UNSETTLED = -1;
export const SYMLINK = 0o120000;

export function entryOf({ mode, size, ctimeMs, mtimeMs, ino, uid, gid }: Stats, oid: string): Entry {
  return { oid, mode, size, ctime: ctimeMs, mtime: mtimeMs, inode: ino, uid, gid };
}

/** From numbers in the order of `STAMPS`. */
export function entryFrom(oid: string, stamps: Iterable<number>): Entry {
  const [mode = 0, size = 0, ctime = 0, mtime = 0, inode = UNSETTLED, uid = 0, gid = 0] = stamps;
  return { oid, mode, size, ctime, mtime, inode, uid, gid };
}

export function unsettled(entry: Entry): Entry {
  return { ...entry, inode: UNSETTLED };
}

export function isUnchanged(entry: Entry, stats: Stats | undefined): boolean {
  return stats?.ino === entry.inode && hasStamp(entry, stats);
}

/** Like `isUnchanged`, for an entry that may be too fresh to vouch for its file in a later snapshot. */
export function hasStamp(entry: Entry, stats: Stats | undefined): boolean {
  return stats?.ctimeMs === entry.ctime && stats.size === entry.size && stats.mode === entry.mode;
}

export function isSymlink({ mode }: Entry): boolean {
  return (mode & 0o170000) === SYMLINK;
}

export function gitModeOf(entry: Entry): number {
  if (isSymlink(entry)) return SYMLINK;
  return entry.mode & 0o100 ? 0o100755 : 0o100644;
}

export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.mode !== b.mode || a.size !== b.size) return false;
  return a.oid && b.oid ? a.oid === b.oid : a.ctime === b.ctime;
}
