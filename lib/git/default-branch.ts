import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../support/files.ts';
import { peekBranch, peekRef } from './head.ts';
import type { Repository } from './repository.ts';
import { gitOutputSync, NO_FETCH } from './run.ts';

// These read refs from git's files, so they find no default branch in a reftable repository.

export function isOnDefaultBranch(repository: Repository): boolean {
  return defaultNames(repository).includes(peekBranch(repository) ?? '');
}

/** A file as committed on the default branch, at `origin` and then here. It is empty in a commit that lacks it. */
export function readOnDefaultBranch(repository: Repository, path: string): string[] {
  const commits = new Set(defaultRefs(repository).flatMap((ref) => peekRef(repository.commonDir, ref) ?? []));
  return [...commits].map(
    (commit) => gitOutputSync(repository, ['cat-file', 'blob', `${commit}:${path}`], NO_FETCH) ?? '',
  );
}

/** The refs that the default branch may have, at `origin` and here. */
export function defaultRefs(repository: Repository): string[] {
  return defaultNames(repository).flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]);
}

/** The branch that `origin/HEAD` names, or else the usual two. */
function defaultNames({ commonDir }: Repository): string[] {
  const path = join(commonDir, 'refs/remotes/origin/HEAD');
  const link = (existsSync(path) && readText(path)) || '';
  const named = /^ref: refs\/remotes\/origin\/(\S+)/.exec(link)?.[1];
  return named ? [named] : ['main', 'master'];
}
