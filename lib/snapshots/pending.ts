import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { readLocal } from '../git/local.ts';
import { isRunning } from '../store/lock.ts';
import { compareText } from '../support/collections.ts';
import { ifExists, listFolder } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { requestFolder, SnapshotRequest } from './request.ts';

export interface PendingRequest extends SnapshotRequest {
  /** The process that the hook started for it. */
  readonly pid: number;
  readonly file: string;
  /** When the hook ran, by the file system's clock. A file with a later `ctime` changed after the hook. */
  readonly cutoff: number;
}

/** After this long, a process with the request's id is some other process. */
const LONGEST_SNAPSHOT_MS = 120_000;
const POLL_MS = 5;

/** Oldest first. */
export function listPending(repository: Repository): PendingRequest[] {
  const folder = requestFolder(repository);
  return listFolder(folder)
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readPending(join(folder, name), Number(name)) ?? [])
    .sort((a, b) => compareText(a.at, b.at));
}

export function removeRequest({ file }: PendingRequest): void {
  removeFile(file);
}

/** Whether its process was killed, so that another must do the work. */
export function isOrphan({ pid, at }: PendingRequest): boolean {
  return !isRunning(pid) || Math.abs(Date.now() - Date.parse(at)) > LONGEST_SNAPSHOT_MS;
}

/** Waits for the snapshots that are being taken now. */
export async function awaitSnapshots(repository: Repository, patienceMs: number): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (const pending of listPending(repository)) {
    while (Date.now() < deadline && existsSync(pending.file) && !isOrphan(pending)) await sleep(POLL_MS);
  }
}

/** Whether a hook's process is still taking a snapshot for this session. That process seals it afterwards. */
export function isSnapshotting(repository: Repository, { agent, id }: SessionKey): boolean {
  return listPending(repository).some(
    (pending) => pending.session.id === id && pending.session.agent === agent && !isOrphan(pending),
  );
}

/** The hook can write the request only after it has started this process, which may have to wait for it. */
export async function awaitRequest(repository: Repository, hookPid: number): Promise<void> {
  const file = join(requestFolder(repository), String(process.pid));
  const deadline = Date.now() + LONGEST_SNAPSHOT_MS;
  while (!existsSync(file) && isRunning(hookPid) && Date.now() < deadline) await sleep(POLL_MS);
}

function readPending(file: string, pid: number): PendingRequest | undefined {
  const request = readLocal(SnapshotRequest, file);
  const written = ifExists(() => statSync(file).ctimeMs);
  if (!request || written === undefined) return undefined;
  const at = Date.parse(request.at);
  // A network or FAT file system may have another clock, or a coarse one. The request file's `ctime` is by that clock.
  const clocksAgree = at <= written && written <= Date.now();
  return { ...request, pid, file, cutoff: clocksAgree ? at : written };
}
