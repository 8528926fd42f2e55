import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ifExists } from '../support/files.ts';
import { relativeToRoots } from '../text/paths.ts';

/**
 * A path that the user typed in `cwd`, relative to the root that holds it; undefined if none does. The file need not
 * exist. Symlinks are followed only as far as it takes to get inside a root, since git tracks a link as a file.
 */
export function typedPath(typed: string, cwd: string, roots: readonly string[]): string | undefined {
  const real = (path: string): string => ifExists(() => realpathSync.native(path)) ?? path;
  const absolute = resolve(cwd, typed);
  const inRealFolder = join(real(dirname(absolute)), basename(absolute));
  return relativeToRoots(inRealFolder, roots) ?? relativeToRoots(real(absolute), roots);
}
