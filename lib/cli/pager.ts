import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isSystemError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import { findProgram } from '../support/programs.ts';

const NOT_FOUND = 127;

/** Shows text in the user's pager. Gives false if there is none, so that the caller prints it. */
export async function page(text: string, env: Env): Promise<boolean> {
  const command = env.LIBRA_PAGER ?? env.PAGER ?? 'command -v less >/dev/null || exit 127; less';
  const sh = findProgram('sh', env, '.exe');
  if (command === '' || !sh) return false;
  const pager = spawn(sh, ['-c', `trap : INT; ${command}`], {
    env: { LESS: 'FRX', ...env },
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  // Quitting the pager early closes its input.
  pager.stdin.on('error', () => undefined).end(text);
  // Ctrl-C is the pager's to answer: if libra ended first, the pager and the shell would fight over the terminal.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  const [status] = await once(pager, 'close').catch((error: unknown) => {
    if (isSystemError(error)) return [NOT_FOUND];
    throw error;
  });
  process.off('SIGINT', ignore);
  return status !== NOT_FOUND;
}
