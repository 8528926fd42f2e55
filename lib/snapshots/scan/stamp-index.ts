import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { objectFormatOf, type Repository } from '../../git/repository.ts';
import { configArgs } from '../../git/run.ts';
import { objectIdLength } from '../../git/tree.ts';
import { hasCode } from '../../model/errors.ts';
import { IS_WINDOWS } from '../../support/system.ts';
import { gitFields } from '../git-output.ts';
import { snapshotsPath } from '../store/folders.ts';
import type { BaseTree, TreeFile } from './base-tree.ts';
import { gitModeOf, UNSETTLED, type FileEntry } from './file-entry.ts';

// git checks many files' stamps five times faster than Node can, so each base comes with a private git index of them.
// git only picks out the files to look at; it neither opens them nor sees the repository's own index.

export const INDEX_SUFFIX = '.index';

/** git for Windows has no inodes, and its `ctime` is when a file was created. So there it compares size and `mtime`. */
const COMPARISON = configArgs({
  'core.trustctime': !IS_WINDOWS,
  'core.checkStat': IS_WINDOWS ? 'minimal' : 'default',
  ...(IS_WINDOWS && { 'core.fileMode': false }),
  'core.fsmonitor': '',
  'core.sparseCheckout': false,
});
/** An index entry is ten 32-bit stamps, the blob id, 16 bits of flags, and the path, padded to a multiple of 8. */
const OID_AT = 40;
const LONG_NAME = 0xfff;

/** git compares whole seconds, so it would miss another change in the same second as the file's last one. */
export function isSafeToIndex({ ctime, inode }: FileEntry, checkedAt: number): boolean {
  return inode !== UNSETTLED && Math.floor(ctime / 1000) < Math.floor(checkedAt / 1000);
}

/** An index file of version 2. `files` are sorted by path. */
export function stampIndexOf(repository: Repository, files: readonly TreeFile[]): Buffer {
  const flagsAt = OID_AT + objectIdLength(repository) / 2;
  const pathAt = flagsAt + 2;
  const lengthOf = (path: string): number => (pathAt + path.length + 8) & ~7;
  const body = Buffer.alloc(files.reduce((sum, [path]) => sum + lengthOf(path), 12));
  body.write('DIRC');
  let at = body.writeUInt32BE(files.length, body.writeUInt32BE(2, 4));
  for (const [path, entry] of files) {
    const { ctime, mtime, inode, uid, gid, size } = entry;
    const fields = [ctime / 1000, 0, mtime / 1000, 0, 0, inode, gitModeOf(entry), uid, gid, size];
    fields.forEach((value, field) => body.writeUInt32BE(value >>> 0, at + 4 * field));
    body.write(entry.oid, at + OID_AT, 'hex');
    body.writeUInt16BE(Math.min(path.length, LONG_NAME), at + flagsAt);
    body.write(path, at + pathAt, 'latin1');
    at += lengthOf(path);
  }
  return Buffer.concat([body, hash(objectFormatOf(repository), body, 'buffer')]);
}

/** The files of a base whose stamps may have changed. If git fails, that is every file. */
export async function pathsWithNewStamps(
  repository: Repository,
  { name, paths }: BaseTree,
): Promise<readonly string[]> {
  const index = snapshotsPath(repository, 'bases', name + INDEX_SUFFIX);
  if (paths.length === 0 || !existsSync(index)) return paths.all();
  const args = [...COMPARISON, 'diff-files', '-z', '--name-only', '--no-renames'];
  return gitFields(repository, args, { env: { GIT_INDEX_FILE: index } }).catch((error: unknown) => {
    if (hasCode(error, 'git-failed')) return paths.all();
    throw error;
  });
}
