import fs from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PromiseFsClient } from 'isomorphic-git';
import { hasCode, LibraError } from '../model/errors.ts';
import { uniqueName } from '../support/files.ts';
import { peekRef } from './head.ts';

/** git holds a ref's lock for a moment, so one that is this old was left by a killed process. */
const STALE_LOCK_MS = 2000;

export function refMoved(ref: string): LibraError {
  return new LibraError('ref-moved', `${ref} was moved by another process`, { hint: 'Try again.' });
}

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
    nameOf(path).startsWith('refs/') ? moveRef(commonDir, nameOf(path), data, expectedRef) : writeObject(path, data);
  return { promises: { ...fs, stat, writeFile, mkdir: makeFolder } };
}

async function writeObject(path: string, data: string | Uint8Array): Promise<void> {
  // `git gc` removes leftovers with this prefix.
  const temporary = join(dirname(dirname(path)), `tmp_obj_${uniqueName()}`);
  await makeFolder(dirname(path));
  await publish(await fs.open(temporary, 'wx', 0o444), temporary, path, data);
  await syncFolder(dirname(path));
}

async function moveRef(commonDir: string, ref: string, data: string | Uint8Array, expected?: string): Promise<void> {
  const path = join(commonDir, ref);
  const lock = await takeLock(`${path}.lock`);
  await publish(lock, `${path}.lock`, path, data, () => {
    if (peekRef(commonDir, ref) !== expected) throw refMoved(ref);
  });
  await syncFolder(dirname(path));
}

async function publish(
  file: fs.FileHandle,
  temporary: string,
  path: string,
  data: string | Uint8Array,
  check?: () => void,
): Promise<void> {
  try {
    await file
      .writeFile(data)
      .then(() => file.sync())
      .finally(() => file.close());
    check?.();
    await fs.rename(temporary, path);
  } catch (error) {
    await fs.rm(temporary, { force: true });
    throw error;
  }
}

async function takeLock(path: string): Promise<fs.FileHandle> {
  for (;;) {
    try {
      return await fs.open(path, 'wx');
    } catch (error) {
      // `git pack-refs` removes folders that it has emptied.
      if (hasCode(error, 'ENOENT')) await makeFolder(dirname(path));
      else if (!hasCode(error, 'EEXIST')) throw error;
      else if (await isStale(path)) await fs.rm(path, { force: true });
      else await sleep(10);
    }
  }
}

async function isStale(lock: string): Promise<boolean> {
  const stats = await fs.stat(lock).catch(() => undefined);
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_LOCK_MS;
}

/** A new folder gets its parent's mode, so that the group can still write in a shared repository. */
async function makeFolder(path: string): Promise<void> {
  try {
    await fs.mkdir(path);
    await fs.chmod(path, (await fs.stat(dirname(path))).mode);
  } catch (error) {
    if (hasCode(error, 'ENOENT') && /[\\/]refs[\\/]./.test(dirname(path))) {
      await makeFolder(dirname(path));
      await makeFolder(path);
    } else if (!hasCode(error, 'EEXIST')) throw error;
  }
}

async function syncFolder(path: string): Promise<void> {
  // Windows cannot sync a folder, and `git gc` may just have removed it.
  const folder = await fs.open(path, 'r').catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}
