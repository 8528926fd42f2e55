import { workTreesOf, type Repository } from '../git/repository.ts';
import { typedPath } from '../git/work-tree-path.ts';
import { usageError } from '../model/errors.ts';

/** The value of `--file`, as records spell it. */
export function fileFlag(typed: string | undefined, repository: Repository, cwd: string): string | undefined {
  if (typed === undefined) return undefined;
  const path = typedPath(typed, cwd, workTreesOf(repository));
  if (path !== undefined) return path;
  throw usageError(`${typed} is outside this repository`, `Give --file a path under ${repository.workTree}.`);
}
