import { runCli } from '../lib/cli/main.ts';
import { hasCode } from '../lib/model/errors.ts';
import type { Invocation } from '../lib/support/environment.ts';
import type { GlobalFlags } from '../lib/support/global-flags.ts';

/** Every command but `libra hooks`. */
export async function main(flags: GlobalFlags, invocation: Invocation): Promise<number> {
  const { stdin, stdout, stderr } = process;
  stdout.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
    process.exit();
  });
  return runCli(flags, { ...invocation, stdin, stdout, stderr });
}
