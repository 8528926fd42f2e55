import { join, resolve } from 'node:path';
import type { Env } from '../../support/environment.ts';
import { listFolder } from '../../support/files.ts';
import { configHome, userHome } from '../../support/home.ts';

// OpenCode and its forks keep their files alike, each under the name of its own program and on every system.

export function dataFolder(program: string, env: Env): string {
  return join(env.XDG_DATA_HOME || join(userHome(env), '.local/share'), program);
}

export function configFolder(program: string, env: Env): string {
  return join(configHome(env), program);
}

/** The usual database, those of other release channels, and the one that the user has chosen. */
export function databasesOf(program: string, env: Env): string[] {
  const folder = dataFolder(program, env);
  const chosen = env[`${program.toUpperCase()}_DB`];
  const names = [...listFolder(folder).filter((name) => name.endsWith('.db')), ...(chosen ? [chosen] : [])];
  return [...new Set(names.map((name) => resolve(folder, name)))];
}
