import { chmodSync, mkdirSync, statSync } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, isSystemError } from '../model/errors.ts';
import { uniqueName } from '../support/files.ts';

/** How libra's temporary files in git's folders start. `git gc` removes old `tmp_` files too. */
export const STAGED_PREFIX = 'tmp_libra_';

/**
 * Writes and syncs `data` under a temporary name in `folder`, ready to be renamed. The file gets the folder's
 * permissions, limited to `mode`, whatever the umask: one unreadable object breaks a shared repository for the others.
 */
export async function stage(folder: string, data: string | Uint8Array, mode: number): Promise<string> {
  const path = join(folder, STAGED_PREFIX + uniqueName());
  const file = await fs.open(path, 'wx', 0o600);
  try {
    await file.writeFile(data);
    // Some file systems have no modes.
    await file.chmod(statSync(folder).mode & mode).catch(ignoreSystemError);
    await file.sync();
    return path;
  } catch (error) {
    await fs.rm(path, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}

/** Makes a folder with its parent's mode. It makes at most `levels`, so that a deleted repository is not recreated. */
export function makeFolder(path: string, levels = 1): void {
  try {
    mkdirSync(path);
    chmodSync(path, statSync(dirname(path)).mode);
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return;
    if (!hasCode(error, 'ENOENT') || levels === 1) throw error;
    makeFolder(dirname(path), levels - 1);
    makeFolder(path, levels - 1);
  }
}

export async function syncFolder(path: string): Promise<void> {
  // Windows cannot sync a folder, and `git gc` may just have removed it.
  const folder = await fs.open(path, 'r').catch(ignoreSystemError);
  await folder?.sync().catch(ignoreSystemError);
  await folder?.close();
}

function ignoreSystemError(error: unknown): undefined {
  if (!isSystemError(error)) throw error;
}
