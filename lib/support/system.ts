import type { Env } from './environment.ts';

export const IS_WINDOWS = process.platform === 'win32';

/** The variable that stops cmd.exe, and Windows itself, from looking for a program in the working directory. */
export const NO_SEARCH_IN_CWD = 'NoDefaultCurrentDirectoryInExePath';

/** This process's environment. Windows ignores the case of a name such as `Path`, but a copy of it would not. */
export function ownEnvironment(): Env {
  if (!IS_WINDOWS) return process.env;
  const variables = Object.entries({ ...process.env, [NO_SEARCH_IN_CWD]: '1' });
  return Object.fromEntries(variables.map(([name, value]) => [name.toUpperCase(), value]));
}
