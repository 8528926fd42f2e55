import { existsSync } from 'node:fs';
import { unlessSystemError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import { listFolder } from '../support/files.ts';
import { findProgram } from '../support/programs.ts';

/** A desktop app or an editor's extension puts nothing on PATH, but does make the agent's folder. */
export function isInstalled(program: string, folder: string, env: Env): boolean {
  return existsSync(folder) || findProgram(program, env) !== undefined;
}

export function hasContent(folder: string): boolean {
  return unlessSystemError(() => listFolder(folder).length > 0) ?? false;
}
