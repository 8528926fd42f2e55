import { join } from 'node:path';
import { builtin } from './builtins.ts';
import type { Env } from './environment.ts';
import { IS_WINDOWS } from './system.ts';

/** Where agents keep their files. On Windows they pass over `HOME`, which Git Bash and others may set. */
export function userHome(env: Env): string {
  const home = (IS_WINDOWS ? env.USERPROFILE : env.HOME) ?? builtin('node:os').homedir();
  // With an empty one, the user's files would be read from whatever checkout libra runs in, and written to it.
  return home || builtin('node:os').userInfo().homedir;
}

/** Where programs that follow the XDG convention keep the user's settings. */
export function configHome(env: Env): string {
  return env.XDG_CONFIG_HOME || join(userHome(env), '.config');
}
