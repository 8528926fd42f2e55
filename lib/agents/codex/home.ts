import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';

export function codexHome(env: Env): string {
  return env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex');
}
