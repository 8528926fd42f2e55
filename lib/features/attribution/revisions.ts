import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { LibraError } from '../../model/errors.ts';
import type { Commit } from './commit-reader.ts';
import type { AttributionInputs } from './inputs.ts';

/** As with `git switch`, a branch that only `origin` has goes by its plain name. */
export async function findCommit({ commitReader }: AttributionInputs, name: string, hint: string): Promise<Commit> {
  const commit = /\p{Cc}/u.test(name)
    ? undefined
    : ((await commitReader.commit(name)) ?? (await commitReader.commit(`refs/remotes/origin/${name}`)));
  if (commit) return commit;
  if (name === 'HEAD') {
    throw new LibraError('not-found', 'this branch has no commits yet', {
      hint: '`libra blame FILE` explains work that is not committed.',
    });
  }
  throw new LibraError('not-found', `"${name}" is not a commit`, { hint });
}

/** The commits that `git rev-list` gives for these arguments. */
export async function listCommits(inputs: AttributionInputs, args: readonly string[]): Promise<Commit[]> {
  return readCommits(inputs, (await git(inputs.repository, ['rev-list', ...args, '--'])).split('\n').filter(Boolean));
}

export type Written = Pick<Commit, 'oid' | 'authoredAt'>;

/** Which commits to look among: those under `tips` that git's `options` let through. */
interface Scope {
  readonly options?: readonly string[];
  readonly tips?: readonly string[];
}

/**
 * The commits, by default of any branch, that were written from `from` until `to`, the oldest first and without merges.
 * git's own `--until` goes by the time of the last rebase, so the authors' times are compared here.
 */
export async function commitsWritten(
  repository: Repository,
  from: number,
  to: number,
  { options = [], tips = ['HEAD', '--branches', '--remotes'] }: Scope = {},
): Promise<Written[]> {
  const usual = ['--no-merges', '--reverse', '--format=%at', `--since=${new Date(from).toISOString()}`];
  const listing = await git(repository, ['rev-list', ...usual, ...options, '--ignore-missing', ...tips, '--']);
  return Array.from(listing.matchAll(/^commit (\w+)\n(\d+)/gm), ([, oid = '', seconds]) => ({
    oid,
    authoredAt: Number(seconds) * 1000,
  })).filter(({ authoredAt }) => authoredAt >= from && authoredAt < to);
}

export async function readCommits({ commitReader }: AttributionInputs, oids: readonly string[]): Promise<Commit[]> {
  return (await Promise.all(oids.map((oid) => commitReader.commit(oid)))).filter((commit) => commit !== undefined);
}

/** `dots` is undefined for a name that is no range. */
export function splitRange(name: string): [from: string, dots: string | undefined, to: string] {
  const [, from, dots, to] = /^([^:]*?)(\.\.\.?)(.*)$/.exec(name) ?? [];
  return [from || 'HEAD', dots, to || 'HEAD'];
}
