import { isAbsolute, join } from 'node:path';
import type { Env } from '../support/environment.ts';
import { PRIVATE_FOLDER } from '../support/files.ts';
import { userHome } from '../support/home.ts';

/** Every file and folder that libra keeps for the user, outside any repository. docs/storage.md describes each. */
export type UserName =
  | 'bin'
  | 'followed'
  | 'global'
  | 'mcp-receipts.json'
  | 'private'
  | 'receipts.json'
  | 'repositories';

/** The folder is where git keeps a user's settings, on every system. */
export function userPath(env: Env, name: UserName, ...parts: string[]): string {
  const { XDG_CONFIG_HOME: chosen = '' } = env;
  return join(isAbsolute(chosen) ? chosen : join(userHome(env), '.config'), PRIVATE_FOLDER, name, ...parts);
}
