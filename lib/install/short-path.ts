import { join, sep } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { printable } from '../text/printable.ts';

/** Relative inside the work tree, and from `~` inside the home folder. */
export function shortPath(path: string, { workTree, env }: Repository): string {
  const under = (root: string | undefined): string | undefined =>
    root && path.startsWith(join(root, sep)) ? path.slice(join(root, sep).length) : undefined;
  const inHome = under(env.HOME);
  return printable(under(workTree) ?? (inHome === undefined ? path : join('~', inHome)));
}
