import { existsSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { cached } from '../../support/collections.ts';
import { normalise, relativeToRoots } from '../../text/paths.ts';
import { repositoryHolding } from '../real-path.ts';

/** Tells whether a path is in this repository, and not in one nested in it. A work tree that is gone is judged by its path. */
export function projectFilter(repository: Repository, roots: readonly string[]): (path: string) => boolean {
  const verdicts = new Map<string, boolean>();
  return (path) => cached(verdicts, path, () => belongsTo(repository, roots, path));
}

function belongsTo(repository: Repository, roots: readonly string[], path: string): boolean {
  const found = repositoryHolding(normalise(path, '/'));
  if (found?.commonDir === repository.commonDir || found?.workTree === repository.workTree) return true;
  const isAnothers = found && (relativeToRoots(found.workTree, roots) !== undefined || existsSync(path));
  return !isAnothers && relativeToRoots(path, roots) !== undefined;
}
