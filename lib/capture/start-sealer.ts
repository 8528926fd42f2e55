import type { ChildProcess } from 'node:child_process';
import { dirname, join } from 'node:path';
import { builtin } from '../support/builtins.ts';
import type { Invocation } from '../support/environment.ts';
import { IS_WINDOWS } from '../support/system.ts';

/** Tells the sealer that the session has no repository of its own. */
export const FOLLOW = 'follow';

/** Starts bin/seal.ts, detached. It inherits the agent's environment, and so knows the same secrets as the hook. */
export function startSealer({ self: [node, script], cwd, env }: Invocation, args: readonly string[]): ChildProcess {
  // Windows cannot remove or rename a folder that a process runs in.
  const options = {
    cwd: IS_WINDOWS ? dirname(node) : cwd,
    env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  } as const;
  const sealer = builtin('node:child_process').spawn(node, [join(dirname(script), 'seal.cjs'), ...args], options);
  sealer.unref();
  return sealer;
}
