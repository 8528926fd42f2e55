#!/usr/bin/env node
import { writeSync } from 'node:fs';
import { readPayload } from '../lib/capture/read-payload.ts';
import { runHooks } from '../lib/cli/hooks.ts';
import type { Invocation } from '../lib/support/environment.ts';
import { ifExists } from '../lib/support/files.ts';
import { splitGlobalFlags } from '../lib/support/global-flags.ts';

const flags = splitGlobalFlags(process.argv.slice(2));
const invocation: Invocation = {
  // An agent may have deleted the directory that it runs its hooks in.
  cwd: ifExists(() => process.cwd()) ?? '/',
  env: process.env,
  self: [process.execPath, import.meta.filename],
};

if (flags.args[0] === 'hooks') {
  const at = new Date(Date.now() - process.uptime() * 1000).toISOString();
  const { exitCode, stdout, stderr } = runHooks(flags, { ...invocation, at, payload: () => readPayload(0) });
  try {
    if (stdout) writeSync(1, stdout);
    if (stderr) writeSync(2, stderr);
  } catch {
    // The agent has stopped listening.
  }
  process.exitCode = exitCode;
} else {
  void import('./cli.ts').then(async ({ main }) => (process.exitCode = await main(flags, invocation)));
}
