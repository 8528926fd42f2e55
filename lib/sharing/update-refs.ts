import type { Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';

const UNSEEN = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.logAllRefUpdates=false'];

/** Runs commands of `git update-ref --stdin` as one transaction, with no reflog and none of the user's hooks. */
export async function updateRefs(repository: Repository, commands: readonly string[]): Promise<void> {
  if (commands.length === 0) return;
  await git(repository, [...UNSEEN, 'update-ref', '--no-deref', '--stdin'], { input: `${commands.join('\n')}\n` });
}
