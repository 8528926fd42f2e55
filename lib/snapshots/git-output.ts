import type { Repository } from '../git/repository.ts';
import { gitFailed, tryGit, type GitOptions } from '../git/run.ts';

/** What a git command prints, one byte to a character, which is how snapshots hold paths. */
export async function gitLatin1(repository: Repository, args: string[], options?: GitOptions): Promise<string> {
  const { status, stdout, stderr } = await tryGit(repository, args, options);
  if (status !== 0) throw gitFailed(args, stderr);
  return stdout.toString('latin1');
}

/** The fields that a git command prints with `-z`. */
export async function gitFields(repository: Repository, args: string[], options?: GitOptions): Promise<string[]> {
  return (await gitLatin1(repository, args, options)).split('\0').slice(0, -1);
}
