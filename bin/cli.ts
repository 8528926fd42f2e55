import { formatError } from '../lib/cli/envelope.ts';
import { runCli } from '../lib/cli/main.ts';
import { EXIT, hasCode, LibraError } from '../lib/model/errors.ts';
import type { Invocation } from '../lib/support/environment.ts';
import type { GlobalFlags } from '../lib/support/global-flags.ts';

/** Every command but `libra hooks`. */
export async function main(flags: GlobalFlags, invocation: Invocation): Promise<void> {
  const { stdin, stdout, stderr } = process;
  stdout.on('error', (error) => {
    if (hasCode(error, 'EPIPE')) process.exit();
    const hint = 'Check where it is sent, and the free disk space.';
    stderr.write(formatError(new LibraError('io', `cannot write the output: ${error.message}`, { hint }), flags.json));
    process.exit(EXIT.fatal);
  });
  // A broken stderr cannot be reported anywhere, and must not stop the command.
  stderr.on('error', () => undefined);
  process.exitCode = await runCli(flags, { ...invocation, stdin, stdout, stderr });
}
