import { usageError } from '../../../model/errors.ts';
import { coveredBy, encodePath } from '../../../snapshots/byte-paths.ts';
import type { FileTree } from '../../../snapshots/scan/file-tree.ts';
import { relativeToRoots } from '../../../text/paths.ts';

/** The files and folders that a user named, from the root of the work tree. The root itself is empty. */
export function chosenPaths(root: string, typed: readonly string[], cwd = root): string[] {
  return typed.map((path) => {
    const relative = path === '' ? undefined : relativeToRoots(path, [root], cwd);
    if (relative !== undefined) return relative;
    throw usageError(`"${path}" is not in the work tree`, `Give a file or a folder under ${root}.`);
  });
}

/** Tells whether a path is one of `chosen` or lies under one. With none chosen, every path is. */
export function chooser(chosen: readonly string[]): (path: string) => boolean {
  if (chosen.length === 0 || chosen.includes('')) return () => true;
  return coveredBy(chosen.map(encodePath).flatMap((path) => [path, `${path}/`]));
}

/** Throws for a path that names nothing in any of the trees, which is most likely a typing mistake. */
export function assertMatched(chosen: readonly string[], trees: readonly FileTree[]): void {
  for (const path of chosen.filter(Boolean)) {
    const name = encodePath(path);
    const isUnder = (file: string): boolean => file.startsWith(`${name}/`);
    const holds = (tree: FileTree): boolean =>
      tree.get(name) !== undefined || [...tree.changes.keys(), ...tree.base.paths.all()].some(isUnder);
    if (trees.some(holds)) continue;
    throw usageError(
      `"${path}" matches no file, now or at the checkpoint`,
      'Give files or folders, not patterns. Ignored files are in no checkpoint.',
    );
  }
}
