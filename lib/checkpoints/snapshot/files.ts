import { hash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { hasCode } from '../../model/errors.ts';
import { locate } from '../names.ts';
import { UNSETTLED, type Entry } from './tree.ts';

const OUT_OF_REACH = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'EBUSY', 'EISDIR', 'EINVAL', 'ENAMETOOLONG'];
const QUIETLY = { throwIfNoEntry: false };

/** Undefined for what is not there, or cannot be reached. */
export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(locate(root, path), QUIETLY);
  } catch (error) {
    if (hasCode(error, ...OUT_OF_REACH)) return undefined;
    throw error;
  }
}

export function entryOf({ mode, size, ctimeMs, ino }: Stats, oid: string): Entry {
  return { oid, mode, size, ctime: ctimeMs, inode: ino };
}

export function isUnchanged(entry: Entry, stats: Stats | undefined): boolean {
  return stats?.ino === entry.inode && hasStamp(entry, stats);
}

/** Like `isUnchanged`, for an entry that may be too fresh to vouch for its file in a later snapshot. */
export function hasStamp(entry: Entry, stats: Stats | undefined): boolean {
  return stats?.ctimeMs === entry.ctime && stats.size === entry.size && stats.mode === entry.mode;
}

export function unsettled(entry: Entry): Entry {
  return { ...entry, inode: UNSETTLED };
}

/** A file's bytes or a link's target; undefined if it cannot be read. */
export function contentOf(root: string, path: string, isLink: boolean): Buffer | undefined {
  try {
    return isLink ? readlinkSync(locate(root, path), 'buffer') : readFileSync(locate(root, path));
  } catch (error) {
    if (hasCode(error, ...OUT_OF_REACH)) return undefined;
    throw error;
  }
}

export function oidOf(content: Buffer): string {
  return hash('sha1', Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]));
}
