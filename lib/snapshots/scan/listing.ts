import type { Repository } from '../../git/repository.ts';
import { folderOf } from '../byte-paths.ts';
import { gitLatin1 } from '../git-output.ts';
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
    new PathList(await gitLatin1(repository, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]));
  const [paths, ignored] = await Promise.all([list('--cached'), list('--ignored', '--directory')]);
  return { paths, ignored: withoutRedundant(ignored.all()) };
}

/**
 * When a folder holds only ignored files, git lists both the folder and the files. This keeps the files, since a new
 * file in that folder may not be ignored. When the list is too long, it keeps the folder instead.
 */
function withoutRedundant(ignored: readonly string[]): string[] {
  const parentOf = (path: string): string => `${folderOf(path.replace(/\/$/, ''))}/`;
  if (ignored.length > MAX_IGNORED_NAMES) {
    const all = new Set(ignored.filter((path) => path.endsWith('/')));
    return ignored.filter((path) => !all.has(parentOf(path)));
  }
  const parents = new Set(ignored.map(parentOf));
  return ignored.filter((path) => !parents.has(path));
}
