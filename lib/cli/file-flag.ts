import { sep } from 'node:path';
import { openRepository, workTreesOf } from '../git/repository.ts';
import { typedPath } from '../git/work-tree-path.ts';
import { usageError } from '../model/errors.ts';
import type { Invocation } from '../support/environment.ts';
import { normalise } from '../text/paths.ts';

/** The value of `--file`, as records spell it. Across repositories it starts from the root of each. */
export function fileFlag(
  typed: string | undefined,
  { cwd, env }: Invocation,
  allRepositories: boolean,
): string | undefined {
  if (typed === undefined) return undefined;
  if (allRepositories) return normalise(typed.replaceAll(sep, '/'), '/').slice(1);
  const repository = openRepository(cwd, env);
  const path = typedPath(typed, cwd, workTreesOf(repository));
  if (path !== undefined) return path;
  throw usageError(`${typed} is outside this repository`, `Give --file a path under ${repository.workTree}.`);
}
