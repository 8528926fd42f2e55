import { rmSync, utimes, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../git/repository.ts';
import { hasCode, LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { ageOf, makePrivateFolder, readText } from '../support/files.ts';
import { stemOf } from './layout.ts';
import { localPath } from './local.ts';

const HEARTBEAT_MS = 500;
const SILENT_FOR_MS = 5000;
const POLL_MS = 10;

/**
 * Runs `work` while no other libra works on the session. This only saves wasted effort: the ref's compare-and-swap
 * keeps the store right even when two get in, so the lock of a holder that died or fell silent is simply taken.
 */
export function withSessionLock<Result>(
  repository: Repository,
  session: SessionKey,
  work: () => Promise<Result>,
  patienceMs = 60_000,
): Promise<Result> {
  return withLock(localPath(repository, 'locks', stemOf(session)), work, patienceMs);
}

/** Throws `busy` if a living holder keeps the lock for longer than `patienceMs`. */
export async function withLock<Result>(path: string, work: () => Promise<Result>, patienceMs: number): Promise<Result> {
  makePrivateFolder(dirname(path));
  const deadline = Date.now() + patienceMs;
  while (!tryLock(path)) {
    if (isAbandoned(path)) rmSync(path, { force: true });
    else if (Date.now() < deadline) await sleep(POLL_MS);
    else throw new LibraError('busy', `another libra is still at work on ${basename(path)}`, { hint: 'Try again.' });
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => undefined), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    // It may have been taken while this process was silent.
    if (readText(path) === String(process.pid)) rmSync(path, { force: true });
  }
}

function tryLock(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  const holder = Number(readText(path));
  const silence = ageOf(path);
  return holder > 0 ? silence > SILENT_FOR_MS || !isRunning(holder) : silence > HEARTBEAT_MS;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
