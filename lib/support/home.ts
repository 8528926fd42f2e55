import { builtin } from './builtins.ts';
import type { Env } from './environment.ts';

export function userHome(env: Env): string {
  return env.HOME ?? builtin('node:os').homedir();
}
