import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

export function codexHome(env: Env): string {
  return env.CODEX_HOME || join(userHome(env), '.codex');
}
