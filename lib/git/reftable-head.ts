import type { GitContext } from '../model/event.ts';
import { usesReftable, type Repository } from './repository.ts';
import { tryGit } from './run.ts';

/** The branch and commit of a reftable repository, which `peekHead` cannot read. Empty in any other. */
export async function reftableHead(repository: Repository): Promise<GitContext> {
  if (!usesReftable(repository)) return {};
  const ask = async (name: string, ...args: string[]): Promise<GitContext> => {
    const { status, stdout } = await tryGit(repository, args);
    return status === 0 ? { [name]: stdout.toString().trim() } : {};
  };
  const [branch, head] = await Promise.all([
    ask('branch', 'symbolic-ref', '--quiet', '--short', 'HEAD'),
    ask('head', 'rev-parse', '--quiet', '--verify', 'HEAD'),
  ]);
  return { ...branch, ...head };
}
