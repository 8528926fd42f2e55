import { runCli } from '../lib/cli/main.ts';
import { hasCode } from '../lib/model/errors.ts';
import type { Invocation } from '../lib/support/environment.ts';
import type { GlobalFlags } from '../lib/support/global-flags.ts';

/** Every command but `libra hooks`. */
export async function main(flags: GlobalFlags, invocation: Invocation): Promise<void> {
  const { stdin, stdout, stderr } = process;
  stdout.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
    process.exit();
  });
  process.exitCode = await runCli(flags, { ...invocation, stdin, stdout, stderr });
}
