import { LibraError } from '../model/errors.ts';
import type { Repository } from './repository.ts';
import { configArgs, FSYNC, gitFailed, NO_FETCH, tryGit, type GitConfig, type GitResult } from './run.ts';

export interface RefMove {
  readonly ref: string;
  /** Where the ref must still be; undefined if it must not exist. */
  readonly from: string | undefined;
  /** Undefined deletes the ref. */
  readonly to: string | undefined;
}

const REF_CONFIG = {
  'core.logAllRefUpdates': false,
  'core.filesRefLockTimeout': 2000,
  'reftable.lockTimeout': 5000,
};

/** What git says of a ref that has another value, exists or is gone. For a torn ref, it adds "reference broken". */
const NOT_AS_EXPECTED = /ref '(\S+)': (?:.*but expected|reference already exists|unable to resolve reference '\S+'$)/m;

export function refMoved(ref: string): LibraError {
  return new LibraError('ref-moved', `${ref} was moved by another process`, { hint: 'Try again.' });
}

/**
 * Makes all of these moves or none. Throws `ref-moved` if a ref is not where it must be, and else `git-failed`.
 * `fsync` costs one sync for each loose ref.
 */
export async function moveRefs(
  repository: Repository,
  moves: readonly RefMove[],
  { fsync = false } = {},
): Promise<void> {
  if (moves.length === 0) return;
  // git reads an empty value as "no ref". Without `start` and `commit`, it would act on input that a kill cut short.
  const commands = moves.map(({ ref, from = '', to = '' }) => `update ${ref} ${to} ${from}\n`);
  const input = `start\n${commands.join('')}commit\n`;
  const args = ['update-ref', '--no-deref', '--stdin'];
  const { status, stderr } = await runRefCommand(repository, args, fsync ? FSYNC : {}, input);
  if (status === 0) return;
  const [, moved] = NOT_AS_EXPECTED.exec(stderr) ?? [];
  throw moved === undefined ? gitFailed(args, stderr) : refMoved(moved);
}

/**
 * Runs a git command that locks refs. It gets a process group of its own, so that when libra's group is killed, git
 * still ends by itself and releases its locks.
 */
export function runRefCommand(
  repository: Repository,
  args: readonly string[],
  config: GitConfig,
  input?: string,
): Promise<GitResult> {
  const options = { input, env: NO_FETCH, detached: true };
  return tryGit(repository, [...configArgs({ ...REF_CONFIG, ...config }), ...args], options);
}
