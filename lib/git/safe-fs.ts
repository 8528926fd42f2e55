import fs from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import type { PromiseFsClient } from 'isomorphic-git';
import { hasCode } from '../model/errors.ts';
import { moveFile } from '../support/open-files.ts';
import { makeFolder, stage, syncFolder } from './durable.ts';
import { moveLooseRef } from './ref-files.ts';

/**
 * The `fs` for isomorphic-git's writes. By itself the library writes in place, trusts any object file that exists,
 * and moves refs with no lock. With this `fs`, an object is synced and then renamed into place, and is written even
 * if it exists, which mends a corrupt copy and keeps `git gc` from pruning an old one. A ref moves under git's own
 * lock, and only from `expectedRef`.
 */
export function safeFs(commonDir: string, expectedRef?: string): PromiseFsClient {
  const nameOf = (path: string): string => relative(commonDir, path).replaceAll(sep, '/');
  const stat = async (path: string): Promise<unknown> => {
    if (nameOf(path).startsWith('objects/')) throw Object.assign(new Error('not written yet'), { code: 'ENOENT' });
    return fs.stat(path);
  };
  const writeFile = (path: string, data: string | Uint8Array): Promise<void> =>
    nameOf(path).startsWith('refs/')
      ? moveLooseRef(commonDir, nameOf(path), data.toString(), expectedRef)
      : writeObject(path, data);
  // `mkdir` does nothing: the library's would recreate a deleted repository, and `writeFile` makes its own folders.
  return { promises: { ...fs, stat, writeFile, mkdir: async () => undefined } };
}

async function writeObject(path: string, data: string | Uint8Array): Promise<void> {
  const staged = await stage(dirname(dirname(path)), data, 0o444);
  try {
    renameIntoPlace(staged, path);
  } catch (error) {
    await fs.rm(staged, { force: true });
    throw error;
  }
  await syncFolder(dirname(path));
}

const RENAME_TRIES = 5;

/** `git gc` removes empty folders, even one just made, so this is synchronous and tries again. */
function renameIntoPlace(staged: string, path: string): void {
  for (let tries = 1; ; tries++) {
    try {
      if (tries > 1) makeFolder(dirname(path));
      return moveFile(staged, path);
    } catch (error) {
      if (!hasCode(error, 'ENOENT') || tries === RENAME_TRIES) throw error;
    }
  }
}
