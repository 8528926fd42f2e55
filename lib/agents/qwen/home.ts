import { join } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';

export function qwenHome(env: Env): string {
  return env.QWEN_HOME || join(userHome(env), '.qwen');
}

/** Holds a folder for each directory that a session was started in. */
export function projectsFolder(env: Env): string {
  return join(env.QWEN_RUNTIME_DIR || qwenHome(env), 'projects');
}
