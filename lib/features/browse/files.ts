import { git } from '../../git/run.ts';
import { findFrequencies } from '../../index/usage.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { compareText, groupBy } from '../../support/collections.ts';
import { holdsAll } from './words.ts';

export interface FileEntry {
  readonly path: string;
  readonly isFolder: boolean;
  /** How many editing tool calls succeeded on it, or on the files in it. */
  readonly edits: number;
}

/** What a folder holds, its folders first. With `words`, the files below it that have them all, the most edited first. */
export async function listFiles(sessions: Sessions, folder: string, words = ''): Promise<FileEntry[]> {
  const [listing, { files }] = await Promise.all([
    git(sessions.store.repository, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
    sessions.query((database) => findFrequencies(database, {})),
  ]);
  const edits = new Map(files.map(({ name, times }) => [name, times]));
  const editsOf = (paths: readonly string[]): number => paths.reduce((sum, path) => sum + (edits.get(path) ?? 0), 0);
  const start = folder && `${folder}/`;
  const paths = [...new Set(listing.split('\0'))].filter((path) => path !== '' && path.startsWith(start));
  if (words !== '') {
    return paths
      .filter(holdsAll(words))
      .map((path) => ({ path, isFolder: false, edits: editsOf([path]) }))
      .sort((a, b) => b.edits - a.edits || compareText(a.path, b.path));
  }
  const entryOf = (path: string): string => start + path.slice(start.length).split('/', 1).join('');
  return Array.from(groupBy(paths, entryOf), ([path, own]) => ({
    path,
    isFolder: own[0] !== path,
    edits: editsOf(own),
  })).sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || compareText(a.path, b.path));
}
