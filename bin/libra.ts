#!/usr/bin/env node
import type { Invocation } from '../lib/support/environment.ts';
import { splitGlobalFlags } from '../lib/support/global-flags.ts';
import { ownEnvironment } from '../lib/support/system.ts';
import { load } from './load.ts';

const flags = splitGlobalFlags(process.argv.slice(2));
const invocation: Invocation = { cwd: workingDirectory(), env: ownEnvironment(), self: [process.execPath, __filename] };
const { main } = load(flags.args[0] === 'hooks' ? 'hook' : 'cli') as
  | typeof import('./cli.ts')
  | typeof import('./hook.ts');
void main(flags, invocation);

/** An agent may have deleted the directory that it runs its hooks in. */
function workingDirectory(): string {
  try {
    return process.cwd();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return '/';
  }
}
