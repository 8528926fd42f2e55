import type { Repository } from '../../git/repository.ts';
import { folderOf, gitBytes } from '../names.ts';
import { PathList } from '../path-list.ts';

export interface Listing {
  /** Tracked files, even deleted ones, and untracked files that are not ignored. A nested repository ends in `/`. */
  readonly paths: PathList;
  readonly ignored: string[];
}

const MAX_IGNORED_NAMES = 5000;

/** Asks git, which neither writes the index for this nor enters an ignored folder. */
export async function listWorkTree(repository: Repository): Promise<Listing> {
  const list = async (...flags: string[]): Promise<PathList> =>
    new PathList(await gitBytes(repository, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]));
  const [paths, ignored] = await Promise.all([list('--cached'), list('--ignored', '--directory')]);
  return { paths, ignored: fewest(ignored.all()) };
}

/**
 * git also names a folder that merely holds nothing but ignored files, and then those files. They are the exact
 * answer, since a new file there may not be ignored; the folder does when they are too many.
 */
function fewest(ignored: readonly string[]): string[] {
  const parentOf = (path: string): string => `${folderOf(path.replace(/\/$/, ''))}/`;
  if (ignored.length > MAX_IGNORED_NAMES) {
    const all = new Set(ignored.filter((path) => path.endsWith('/')));
    return ignored.filter((path) => !all.has(parentOf(path)));
  }
  const parents = new Set(ignored.map(parentOf));
  return ignored.filter((path) => !parents.has(path));
}
