import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import type { Env } from '../../support/environment.ts';

/** The command that shows an address: the one in `BROWSER`, or else the system's own. */
export function openerOf(platform: NodeJS.Platform, env: Env): [program: string, ...args: string[]] {
  if (env.BROWSER) return [env.BROWSER];
  if (platform === 'darwin') return ['open'];
  if (platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  return env.WSL_DISTRO_NAME ? ['rundll32.exe', 'url.dll,FileProtocolHandler'] : ['xdg-open'];
}

/** Starts the browser so that it outlives libra. */
export function openBrowser(url: string, env: Env, onFailure: (program: string) => void): void {
  const [program, ...args] = openerOf(process.platform, env);
  // Windows looks for a program in the current folder first, and a repository may hold anything.
  const cwd = dirname(process.execPath);
  spawn(program, [...args, url], { cwd, env, detached: true, stdio: 'ignore' })
    .on('error', () => onFailure(program))
    .on('exit', (status) => status !== 0 && onFailure(program))
    .unref();
}
