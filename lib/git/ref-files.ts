import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, LibraError } from '../model/errors.ts';
import { ageOf, readText } from '../support/files.ts';
import { patiently, removeFile } from '../support/open-files.ts';
import { makeFolder, stage, syncFolder } from './durable.ts';
import { peekRef } from './head.ts';
import { refMoved } from './refs.ts';

/** A ref's lock is held for a moment, so one that is this old was left by a killed process. */
export const STALE_LOCK_MS = 2000;

/**
 * Moves a loose ref under git's own lock, and only from `expected`. The slow part, getting the new value to disk,
 * comes before the lock is taken, so that the lock is never held long enough to look stale.
 */
export async function moveLooseRef(commonDir: string, ref: string, value: string, expected?: string): Promise<void> {
  const path = join(commonDir, ref);
  const staged = await stage(commonDir, value, 0o666);
  try {
    // The lock is released between tries, so that it never looks stale.
    const tryMove = (): boolean => underRefLock(path, () => replace(commonDir, ref, staged, expected));
    while (!patiently(tryMove)) await sleep(10);
  } finally {
    removeFile(staged);
  }
  await syncFolder(dirname(path));
}

/** Runs `work` under the lock of the loose ref at `path`; false if another process has it just now. */
export function underRefLock(path: string, work: () => void): boolean {
  const lock = `${path}.lock`;
  try {
    fs.writeFileSync(lock, '', { flag: 'wx' });
  } catch (error) {
    // `git pack-refs` removes folders that it has emptied.
    if (hasCode(error, 'ENOENT')) makeFolder(dirname(path), 3);
    else if (!hasCode(error, 'EEXIST')) throw error;
    else if (ageOf(lock) > STALE_LOCK_MS) removeFile(lock);
    else return false;
    return underRefLock(path, work);
  }
  try {
    work();
    return true;
  } finally {
    removeFile(lock);
  }
}

function replace(commonDir: string, ref: string, staged: string, expected?: string): void {
  const path = join(commonDir, ref);
  const found = peekRef(commonDir, ref);
  if (found !== expected) throw refMoved(ref);
  // The file exists but holds no id. Overwriting it would orphan the session's history, which doctor can recover.
  if (found === undefined && readText(path) !== undefined) {
    throw new LibraError('damaged-session', `${ref} is damaged`, { hint: 'Run `libra doctor --repair`.' });
  }
  fs.renameSync(staged, path);
}
