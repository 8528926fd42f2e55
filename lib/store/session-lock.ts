import { mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../git/repository.ts';
import { hasCode, LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { ifExists, readText } from '../support/files.ts';
import { localPath, stemOf } from './layout.ts';

const HEARTBEAT_MS = 500;
const SILENT_FOR_MS = 5000;
const POLL_MS = 10;

/**
 * Runs `work` while no other libra works on the session. This only saves wasted effort: the ref's compare-and-swap
 * keeps the store right even when two get in, so the lock of a holder that died or fell silent is simply taken.
 */
export async function withSessionLock<Result>(
  repository: Repository,
  session: SessionKey,
  work: () => Promise<Result>,
  patienceMs = 60_000,
): Promise<Result> {
  const path = localPath(repository, 'locks', stemOf(session));
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const deadline = Date.now() + patienceMs;
  while (!tryLock(path)) {
    if (isAbandoned(path)) rmSync(path, { force: true });
    else if (Date.now() < deadline) await sleep(POLL_MS);
    else throw new LibraError('busy', `another libra is still writing session ${session.id}`, { hint: 'Try again.' });
  }
  const heartbeat = setInterval(() => ifExists(() => utimesSync(path, new Date(), new Date())), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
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
  const touchedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (touchedAt === undefined) return false;
  const holder = Number(readText(path));
  const silence = Math.abs(Date.now() - touchedAt);
  return holder > 0 ? silence > SILENT_FOR_MS || !isRunning(holder) : silence > HEARTBEAT_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
