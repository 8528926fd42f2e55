import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { LibraError, usageError } from '../model/errors.ts';
import { isFolder } from '../support/files.ts';
import type { GlobalFlags } from '../support/global-flags.ts';

/** The folder that a command runs in. As in git, each `-C` starts from the one before. */
export function directoryOf({ directories }: GlobalFlags, cwd: string): string {
  return directories.reduce<string>((from, directory) => {
    if (directory === undefined) throw usageError('-C needs a value', 'Give the folder to run in, as in `-C ~/api`.');
    const path = resolve(from, directory);
    if (isFolder(path)) return realpathSync.native(path);
    throw new LibraError('not-found', `cannot change to ${path}: there is no such folder`, {
      hint: 'Check the path after -C.',
    });
  }, cwd);
}
