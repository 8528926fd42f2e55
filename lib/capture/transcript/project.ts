import { existsSync } from 'node:fs';
import { findRepository, type Repository } from '../../git/repository.ts';
import { relativeToRoots } from '../../text/paths.ts';

/** Tells whether a directory is in this repository, and not in one nested in it. One that is gone is judged by its path. */
export function projectFilter(repository: Repository, roots: readonly string[]): (directory: string) => boolean {
  const verdicts = new Map<string, boolean>();
  return (directory) => {
    const verdict = verdicts.get(directory) ?? belongsTo(repository, roots, directory);
    verdicts.set(directory, verdict);
    return verdict;
  };
}

function belongsTo(repository: Repository, roots: readonly string[], directory: string): boolean {
  const found = existsSync(directory) ? findRepository(directory, {}) : undefined;
  if (!found) return relativeToRoots(directory, roots) !== undefined;
  return found.commonDir === repository.commonDir || found.workTree === repository.workTree;
}
