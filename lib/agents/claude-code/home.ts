import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

export function claudeHome(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude');
}

/** The name of the folder under `projects` for sessions started in `directory`. Past 200 characters it gains a hash. */
export function projectSlug(directory: string): string {
  return directory.replaceAll(/[^A-Za-z0-9]/g, '-').slice(0, 200);
}
