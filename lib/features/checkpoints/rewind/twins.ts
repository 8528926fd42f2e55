import { decodePath } from '../../../snapshots/byte-paths.ts';
import type { FileTree } from '../../../snapshots/scan/file-tree.ts';
import { statOf } from '../../../snapshots/scan/files.ts';
import { groupBy } from '../../../support/collections.ts';

const folded = (path: string): string => decodePath(path).normalize().toLowerCase();

/**
 * Where names ignore case or Unicode form, a file that was renamed in that way only is found under its old name too.
 * For each of `paths` that is also one of `target`'s files in this way, gives the name that `target` has for it.
 */
export function twinsIn(root: string, paths: readonly string[], target: FileTree): Map<string, string> {
  const twins = new Map<string, string>();
  if (paths.length === 0) return twins;
  const spellings = groupBy(paths, folded);
  for (const name of [...target.base.paths.all(), ...target.changes.keys()]) {
    for (const path of spellings.get(folded(name)) ?? []) {
      if (target.get(name) && isOneFile(root, path, name)) twins.set(path, name);
    }
  }
  return twins;
}

/** Two hard links share an inode too, but one of them can go without the other. */
function isOneFile(root: string, path: string, other: string): boolean {
  const stats = statOf(root, path);
  return stats?.nlink === 1 && stats.ino === statOf(root, other)?.ino;
}
