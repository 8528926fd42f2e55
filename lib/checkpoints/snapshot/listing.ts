import type { Repository } from '../../git/repository.ts';
import { folderOf, gitFields } from '../names.ts';

export interface Listing {
  /** Tracked files, even deleted ones, and untracked files that are not ignored. */
  readonly paths: ReadonlySet<string>;
  readonly outside: string[];
}

const MAX_IGNORED_NAMES = 5000;

/** Asks git, which neither writes the index for this nor enters an ignored folder. */
export async function listWorkTree(repository: Repository): Promise<Listing> {
  const list = (...flags: string[]): Promise<string[]> =>
    gitFields(repository, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]);
  const [visible, ignored] = await Promise.all([list('--cached'), list('--ignored', '--directory')]);
  const nested = visible.filter((path) => path.endsWith('/'));
  const paths = new Set(visible);
  for (const path of nested) paths.delete(path);
  return { paths, outside: [...nested, ...fewest(ignored)] };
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
