#!/usr/bin/env node
import type { Invocation } from '../lib/support/environment.ts';
import { splitGlobalFlags } from '../lib/support/global-flags.ts';

const flags = splitGlobalFlags(process.argv.slice(2));
const invocation: Invocation = { cwd: process.cwd(), env: process.env, self: [process.execPath, import.meta.filename] };
void import('./cli.ts').then(async ({ main }) => (process.exitCode = await main(flags, invocation)));
