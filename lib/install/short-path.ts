import { join, sep } from 'node:path';
import type { Env } from '../support/environment.ts';
import { userHome } from '../support/home.ts';
import { printable } from '../text/printable.ts';

/** A repository, or only the environment for a command that runs outside any. */
export interface Surroundings {
  readonly workTree?: string;
  readonly env: Env;
}

/** Relative inside the work tree, and from `~` inside the home folder. */
export function shortPath(path: string, { workTree, env }: Surroundings): string {
  const under = (root: string | undefined): string | undefined =>
    root && path.startsWith(join(root, sep)) ? path.slice(join(root, sep).length) : undefined;
  const inHome = under(userHome(env));
  return printable(under(workTree) ?? (inHome === undefined ? path : join('~', inHome)));
}
