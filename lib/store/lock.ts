import { utimes, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../git/repository.ts';
import { hasCode, LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { ageOf, makePrivateFolder, readText } from '../support/files.ts';
import { patiently, removeFile } from '../support/open-files.ts';
import { stemOf } from './layout.ts';
import { localPath } from '../git/local.ts';

const HEARTBEAT_MS = 500;
const POLL_MS = 10;

/** A holder that is alive keeps its lock this long with no heartbeat. After that, its id may be another process's. */
const SILENT_FOR_MS = 10 * 60_000;

/**
 * Runs `work` while no other libra works on the session. This only saves wasted effort: the ref's compare-and-swap
 * keeps the store right even when two get in, so a holder that has been silent for five seconds loses the lock.
 */
export function withSessionLock<Result>(
  repository: Repository,
  session: SessionKey,
  work: () => Promise<Result>,
  patienceMs = 60_000,
): Promise<Result> {
  return withLock(localPath(repository, 'locks', stemOf(session)), work, patienceMs, 5000);
}

/** Throws `busy` if a living holder keeps the lock for longer than `patienceMs`. */
export async function withLock<Result>(
  path: string,
  work: () => Promise<Result>,
  patienceMs: number,
  silentForMs: number = SILENT_FOR_MS,
): Promise<Result> {
  makePrivateFolder(dirname(path));
  const deadline = Date.now() + patienceMs;
  while (!tryLock(path)) {
    if (isAbandoned(path, silentForMs) && tryBreak(path, silentForMs)) continue;
    if (Date.now() >= deadline)
      throw new LibraError('busy', `another libra is still at work on ${basename(path)}`, { hint: 'Try again.' });
    await sleep(POLL_MS);
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => undefined), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    // It may have been taken while this process was silent.
    if (readText(path) === String(process.pid)) removeFile(path);
  }
}

function tryLock(path: string): boolean {
  try {
    // On Windows a lock that has just been removed cannot be made again while another process is reading it.
    patiently(() => writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 }));
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

/** Removes an abandoned lock under a second lock. Otherwise a slow waiter could remove the one that a quick one took. */
function tryBreak(path: string, silentForMs: number): boolean {
  const guard = `${path}.break`;
  if (isAbandoned(guard, silentForMs)) removeFile(guard);
  if (!tryLock(guard)) return false;
  if (isAbandoned(path, silentForMs)) removeFile(path);
  removeFile(guard);
  return true;
}

function isAbandoned(path: string, silentForMs: number): boolean {
  const holder = Number(patiently(() => readText(path)));
  const silence = ageOf(path);
  // A lock is empty between its creation and its first write.
  return holder > 0 ? silence > silentForMs || !isRunning(holder) : silence > HEARTBEAT_MS;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
