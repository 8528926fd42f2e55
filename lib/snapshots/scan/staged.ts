import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { git, NO_FETCH } from '../../git/run.ts';
import { gitLatin1, gitFields } from '../git-output.ts';
import { entryFrom, SYMLINK, type FileEntry } from './file-entry.ts';

/** Files that git stores as they are, but for line ends. */
const UNFILTERED = ':(attr:!filter !ident !working-tree-encoding)';
/** `H` leaves out what git was told not to look at: `assume-unchanged` and `skip-worktree`. */
const STAGED = /^H (1[02]0\d{3}) ([0-9a-f]+) 0\t(.*)$/s;

export interface BorrowableBlob {
  readonly oid: string;
  readonly size: number;
}

export interface TrackedFiles {
  /**
   * The files that match HEAD, with their blobs. git calls a file clean whose line ends differ from its blob's,
   * so find the same size before borrowing one.
   */
  readonly blobs: ReadonlyMap<string, BorrowableBlob>;
  /** The files that differ from HEAD. */
  readonly edited: ReadonlySet<string>;
}

export async function trackedFiles(repository: Repository): Promise<TrackedFiles> {
  const flags = ['--porcelain', '-z', '--untracked-files=no', '--no-renames', '--ignore-submodules=all'];
  const [changed, blobs] = await Promise.all([gitFields(repository, ['status', ...flags]), stagedBlobs(repository)]);
  const edited = new Set(changed.map((line) => line.slice(3)));
  for (const path of edited) blobs.delete(path);
  return { blobs, edited };
}

/** The file stays when a sparse checkout is turned off. */
export function hasBeenSparse({ gitDir }: Repository): boolean {
  return existsSync(join(gitDir, 'info', 'sparse-checkout'));
}

/** The tracked files that a sparse checkout leaves out of the work tree. */
export async function sparseFiles(repository: Repository): Promise<Set<string>> {
  const lines = hasBeenSparse(repository) ? await gitFields(repository, ['ls-files', '-z', '-t']) : [];
  return new Set(lines.filter((line) => line.startsWith('S ')).map((line) => line.slice(2)));
}

async function stagedBlobs(repository: Repository): Promise<Map<string, BorrowableBlob>> {
  const lines = await gitFields(repository, ['ls-files', '-z', '--stage', '-v', '--', UNFILTERED]);
  const staged = lines.map((line) => STAGED.exec(line)).filter((match) => match !== null);
  const sizes = await git(repository, ['cat-file', '--batch-check=%(objectsize)', '--buffer'], {
    input: staged.map(([, , oid]) => `${oid}\n`).join(''),
    env: NO_FETCH,
  });
  const sizeAt = sizes.split('\n');
  return new Map(staged.map(([, , oid = '', path = ''], index) => [path, { oid, size: Number(sizeAt[index]) }]));
}

/** What these files were when git last staged or checked them out, where the index's blob has those very bytes. */
export async function stagedEntries(
  repository: Repository,
  paths: ReadonlySet<string>,
): Promise<Map<string, FileEntry>> {
  const args = ['ls-files', '-z', '--stage', '-v', '--debug', '--', UNFILTERED];
  const listing = await gitLatin1(repository, args);
  const entries = new Map<string, FileEntry>();
  // oxlint-disable-next-line no-control-regex -- a path ends in NUL, and five lines about it follow
  const records = listing.matchAll(/([^\0]*)\0 {2}ctime: (\d+):(\d+)\n(?:.*\n){3} {2}size: (\d+).*\n/g);
  for (const [, line = '', seconds, nanoseconds, size] of records) {
    const [, mode = '', oid = '', path = ''] = STAGED.exec(line) ?? [];
    if (!paths.has(path)) continue;
    const ctime = Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
    const permissions = mode === '120000' ? SYMLINK | 0o777 : Number.parseInt(mode, 8);
    entries.set(path, entryFrom(oid, [permissions, Number(size), ctime]));
  }
  return entries;
}
