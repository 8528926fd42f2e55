import { writeSync } from 'node:fs';
import { readPayload } from '../lib/capture/read-payload.ts';
import { runHooks } from '../lib/cli/hooks.ts';
import { unlessSystemError } from '../lib/model/errors.ts';
import type { Invocation } from '../lib/support/environment.ts';
import type { GlobalFlags } from '../lib/support/global-flags.ts';

/** `libra hooks`. */
export async function main(flags: GlobalFlags, invocation: Invocation): Promise<void> {
  const startedAt = Date.now() - process.uptime() * 1000;
  const { exitCode, stdout, stderr } = await runHooks(flags, {
    ...invocation,
    startedAt,
    payload: () => readPayload(0),
  });
  // The agent may have closed its end of the pipes.
  unlessSystemError(() => {
    if (stdout) writeSync(1, stdout);
    if (stderr) writeSync(2, stderr);
  });
  // Letting Node wind down by itself takes longer than exiting. A sealer that failed to start reports it before this tick.
  process.nextTick(() => process.exit(exitCode));
}
