import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { unlessSystemError } from '../model/errors.ts';
import type { Env } from './environment.ts';
import { IS_WINDOWS } from './system.ts';

/**
 * The path to start a program by. A bare name could find one that the checkout brought: Windows looks in the working
 * directory first, and any system does for a relative entry of PATH. `extensions` count on Windows only.
 */
export function findProgram(
  name: string,
  env: Env,
  extensions: string = env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD',
): string | undefined {
  const names = IS_WINDOWS ? extensions.split(';').flatMap((extension) => (extension ? name + extension : [])) : [name];
  for (const entry of (env.PATH ?? '/usr/bin:/bin').split(delimiter)) {
    const folder = IS_WINDOWS ? entry.replaceAll('"', '') : entry;
    const found = isAbsolute(folder) && names.map((file) => join(folder, file)).find(isProgram);
    if (found) return found;
  }
  return undefined;
}

function isProgram(path: string): boolean {
  const stats = unlessSystemError(() => statSync(path, { throwIfNoEntry: false }));
  return stats !== undefined && stats.isFile() && (IS_WINDOWS || (stats.mode & 0o111) !== 0);
}
