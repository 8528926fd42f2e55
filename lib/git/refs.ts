import type { Repository } from './repository.ts';
import { git } from './run.ts';

export interface RefMove {
  readonly ref: string;
  /** Where the ref must still be; undefined if it must not exist. */
  readonly from: string | undefined;
  /** Undefined deletes the ref. */
  readonly to: string | undefined;
}

const NO_HOOKS_OR_REFLOG = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.logAllRefUpdates=false'];

/** Makes all of these moves, or throws `git-failed` and makes none. */
export async function moveRefs(repository: Repository, moves: readonly RefMove[]): Promise<void> {
  if (moves.length === 0) return;
  // git reads an empty value as "no ref". Without `start` and `commit`, it would act on input that a kill cut short.
  const commands = moves.map(({ ref, from = '', to = '' }) => `update ${ref} ${to} ${from}\n`);
  const input = `start\n${commands.join('')}commit\n`;
  await git(repository, [...NO_HOOKS_OR_REFLOG, 'update-ref', '--no-deref', '--stdin'], { input });
}
