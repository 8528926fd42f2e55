import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { unlessSystemError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import { listFolder } from '../support/files.ts';

/** Relative entries of PATH are skipped, since they would find a program that the repository brought. */
export function findProgram(name: string, env: Env): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** A desktop app or an editor's extension puts nothing on PATH, but does make the agent's folder. */
export function isInstalled(program: string, folder: string, env: Env): boolean {
  return existsSync(folder) || findProgram(program, env) !== undefined;
}

export function hasContent(folder: string): boolean {
  return unlessSystemError(() => listFolder(folder).length > 0) ?? false;
}
