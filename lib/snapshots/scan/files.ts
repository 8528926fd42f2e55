import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { hasCode } from '../../model/errors.ts';
import { foldersAbove, locate } from '../names.ts';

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

/** The folders above a path that are there, outermost first, and reached through no symlink. */
export function realFoldersAbove(root: string, path: string): string[] {
  const folders = foldersAbove(path).reverse();
  const end = folders.findIndex((folder) => !statOf(root, folder)?.isDirectory());
  return end < 0 ? folders : folders.slice(0, end);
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
