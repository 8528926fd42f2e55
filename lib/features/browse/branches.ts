import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { holdsAll } from './words.ts';

export interface ListedCommit {
  readonly commit: string;
  readonly author: string;
  /** When it was committed, in milliseconds. */
  readonly at: number;
  readonly subject: string;
}

export interface Branch extends ListedCommit {
  /** `main`, or `origin/main` */
  readonly name: string;
  readonly isCurrent: boolean;
}

const FIELDS = ['refname', 'symref', 'HEAD', 'objectname', 'authorname', 'committerdate:unix', 'subject'];

/** The current branch, and then the latest first. A remote's branch is left out if there is a local one of its name. */
export async function listBranches(repository: Repository, words = ''): Promise<Branch[]> {
  const format = `--format=${FIELDS.map((field) => `%(${field})`).join('%00')}`;
  const listing = await git(repository, [
    'for-each-ref',
    '--sort=-committerdate',
    format,
    'refs/heads',
    'refs/remotes',
  ]);
  const rows = rowsOf(listing);
  const refs = new Set(rows.map(([ref]) => ref));
  const isWanted = holdsAll(words);
  return rows
    .flatMap(([ref = '', target, mark, ...tip]) => {
      const local = ref.replace(/^refs\/remotes\/[^/]+/, 'refs/heads');
      const name = ref.replace(/^refs\/\w+\//, '');
      const isListed = !target && (local === ref || !refs.has(local)) && isWanted(name);
      return isListed ? { name, isCurrent: mark === '*', ...commitOf(tip) } : [];
    })
    .sort((a, b) => Number(b.isCurrent) - Number(a.isCurrent));
}

/** The latest commits of what is checked out, without merges. With `words`, those whose messages have them all. */
export async function listLatestCommits(repository: Repository, most: number, words = ''): Promise<ListedCommit[]> {
  const greps = words.split(/\s+/).flatMap((word) => (word ? `--grep=${word}` : []));
  const options = ['--no-merges', `--max-count=${most}`, '--format=%H%x00%an%x00%ct%x00%s', '--ignore-missing'];
  const matching = ['--all-match', '--fixed-strings', '--regexp-ignore-case', ...greps];
  const listing = await git(repository, ['rev-list', ...options, ...matching, 'HEAD', '--']);
  return rowsOf(listing).map(commitOf);
}

function rowsOf(listing: string): string[][] {
  return listing.split('\n').flatMap((line) => (line.includes('\0') ? [line.split('\0')] : []));
}

function commitOf([commit = '', author = '', seconds, subject = '']: readonly string[]): ListedCommit {
  return { commit, author, at: Number(seconds) * 1000, subject };
}
