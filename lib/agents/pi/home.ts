import { join, resolve } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { userHome } from '../../support/home.ts';
import { expandHome } from '../../support/paths.ts';

export function piHome(env: Env): string {
  return env.PI_CODING_AGENT_DIR ? expand(env.PI_CODING_AGENT_DIR, env) : join(userHome(env), '.pi', 'agent');
}

/** Holds a folder for each directory that a session was started in. */
export function sessionsFolder(env: Env): string {
  return join(piHome(env), 'sessions');
}

/** The name of a directory's folder of sessions, less the `--` that ends it. */
export function projectSlug(directory: string): string {
  return `--${directory.replace(/^[\\/]/, '').replaceAll(/[\\/:]/g, '-')}`;
}

/** A path from Pi's settings or variables, where it may start with `~`. */
export function expand(path: string, env: Env, from = ''): string {
  return resolve(from, expandHome(path, userHome(env)));
}
