import { execFile } from 'node:child_process';
import type { Invocation } from '../../../support/environment.ts';

/** Far more than an answer holds. A command that prints this much is stopped. */
const MAX_OUTPUT_BYTES = 1024 * 1024;

export interface Run {
  readonly failed: boolean;
  /** The result, and then the remarks or the error. */
  readonly text: string;
}

/**
 * Runs a libra command in a process of its own. So each call sees the record as it is now, and no lock, memory or
 * fault outlives it.
 */
export function runLibra({ self, cwd, env }: Invocation, args: readonly string[], signal: AbortSignal): Promise<Run> {
  const [node, script] = self;
  return new Promise((resolve) => {
    execFile(node, [script, ...args], { cwd, env, signal, maxBuffer: MAX_OUTPUT_BYTES }, (error, stdout, stderr) => {
      const failed = error !== null && error.code !== 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
      const parts = [stdout, stderr].map((part) => part.trimEnd()).filter(Boolean);
      resolve({ failed, text: parts.join('\n\n') || (error?.message ?? 'Nothing was found.') });
    }).stdin?.end();
  });
}
