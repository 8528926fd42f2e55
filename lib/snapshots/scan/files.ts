import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { hasCode } from '../../model/errors.ts';
import { foldersAbove, fsPath } from '../byte-paths.ts';

const OUT_OF_REACH = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'EBUSY', 'EISDIR', 'EINVAL', 'ENAMETOOLONG'];
const NO_THROW = { throwIfNoEntry: false };

/** Undefined for what is not there, or cannot be reached. */
export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(fsPath(root, path), NO_THROW);
  } catch (error) {
    if (hasCode(error, ...OUT_OF_REACH)) return undefined;
    throw error;
  }
}

/** The folders above a path, outermost first, up to the first that is missing or is a symlink. */
export function realFoldersAbove(root: string, path: string): string[] {
  const folders = foldersAbove(path).reverse();
  const end = folders.findIndex((folder) => !statOf(root, folder)?.isDirectory());
  return end < 0 ? folders : folders.slice(0, end);
}

/** A file's bytes or a link's target; undefined if it cannot be read. */
export function contentOf(root: string, path: string, isLink: boolean): Buffer | undefined {
  try {
    return isLink ? readlinkSync(fsPath(root, path), 'buffer') : readFileSync(fsPath(root, path));
  } catch (error) {
    if (hasCode(error, ...OUT_OF_REACH)) return undefined;
    throw error;
  }
}
