import { renameSync } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import type { PromiseFsClient } from 'isomorphic-git';
import { hasCode } from '../model/errors.ts';
import { makeFolder, stage, syncFolder } from './durable.ts';
import { moveRef } from './ref-files.ts';

export { refMoved } from './ref-files.ts';

/**
 * The `fs` for isomorphic-git's writes. As it comes, the library writes in place, trusts any object file that exists,
 * and moves refs with no lock. With this one an object is always written anew, which also keeps `git gc` off it, and
 * is on disk before it has its name; and a ref moves under git's own lock, and only from `expectedRef`.
 */
export function safeFs(commonDir: string, expectedRef?: string): PromiseFsClient {
  const nameOf = (path: string): string => relative(commonDir, path).replaceAll(sep, '/');
  const stat = async (path: string): Promise<unknown> => {
    if (nameOf(path).startsWith('objects/')) throw Object.assign(new Error('not written yet'), { code: 'ENOENT' });
    return fs.stat(path);
  };
  const writeFile = (path: string, data: string | Uint8Array): Promise<void> =>
    nameOf(path).startsWith('refs/')
      ? moveRef(commonDir, nameOf(path), data.toString(), expectedRef)
      : writeObject(path, data);
  // The library answers a failed write by making the folder and writing again; the writes make their own.
  return { promises: { ...fs, stat, writeFile, mkdir: async () => undefined } };
}

async function writeObject(path: string, data: string | Uint8Array): Promise<void> {
  const staged = await stage(dirname(dirname(path)), data, 0o444);
  try {
    nameObject(staged, path);
  } catch (error) {
    await fs.rm(staged, { force: true });
    throw error;
  }
  await syncFolder(dirname(path));
}

const NAMING_TRIES = 5;

/** `git gc` removes empty folders, even one just made, so nothing waits between making it and filling it. */
function nameObject(staged: string, path: string): void {
  for (let tries = 1; ; tries++) {
    try {
      if (tries > 1) makeFolder(dirname(path));
      return renameSync(staged, path);
    } catch (error) {
      if (!hasCode(error, 'ENOENT') || tries === NAMING_TRIES) throw error;
    }
  }
}
