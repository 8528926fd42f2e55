import { git } from '../../git/run.ts';
import { LibraError } from '../../model/errors.ts';
import type { Commit } from './commit-reader.ts';
import type { AttributionInputs } from './inputs.ts';

export async function findCommit({ commitReader }: AttributionInputs, name: string, hint: string): Promise<Commit> {
  const commit = /\p{Cc}/u.test(name) ? undefined : await commitReader.commit(name);
  if (commit) return commit;
  throw new LibraError('not-found', `"${name}" is not a commit`, { hint });
}

/** The commits that `git rev-list` gives for these arguments. */
export async function listCommits(
  { commitReader, repository }: AttributionInputs,
  args: readonly string[],
): Promise<Commit[]> {
  const oids = (await git(repository, ['rev-list', ...args, '--'])).split('\n').filter(Boolean);
  return (await Promise.all(oids.map((oid) => commitReader.commit(oid)))).filter((commit) => commit !== undefined);
}

/** `dots` is undefined for a name that is no range. */
export function splitRange(name: string): [from: string, dots: string | undefined, to: string] {
  const [, from, dots, to] = /^([^:]*?)(\.\.\.?)(.*)$/.exec(name) ?? [];
  return [from || 'HEAD', dots, to || 'HEAD'];
}
