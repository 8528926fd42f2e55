import { join } from 'node:path';
import { readText } from '../support/files.ts';
import { peekHead } from './head.ts';
import type { Repository } from './repository.ts';

/**
 * Whether the branch that `origin/HEAD` names is checked out, or else `main` or `master`. It does not start git, so it
 * says no in a reftable repository.
 */
export function isOnDefaultBranch(repository: Repository): boolean {
  const link = readText(join(repository.commonDir, 'refs/remotes/origin/HEAD')) ?? '';
  const named = /^ref: refs\/remotes\/origin\/(\S+)/.exec(link)?.[1];
  return (named ? [named] : ['main', 'master']).includes(peekHead(repository).branch ?? '');
}
