import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { isRunning } from '../store/lock.ts';
import { compareText } from '../support/collections.ts';
import { ifExists, listFolder, readText } from '../support/files.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import { requestFolder, type SnapshotRequest } from './request.ts';

export interface Pending extends SnapshotRequest {
  /** The process that the hook started for it. */
  readonly pid: number;
  readonly file: string;
  /** The hook's time by the file system's clock. What has changed since may not be as the hook left it. */
  readonly cutoff: number;
}

/** After this long, a process with the request's id is some other process. */
const LONGEST_SNAPSHOT_MS = 120_000;
const POLL_MS = 5;

/** Oldest first. */
export function listPending(repository: Repository): Pending[] {
  const folder = requestFolder(repository);
  return listFolder(folder)
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readPending(join(folder, name), Number(name)) ?? [])
    .sort((a, b) => compareText(a.at, b.at));
}

export function finish({ file }: Pending): void {
  rmSync(file, { force: true });
}

/** Whether its process was killed, so that another must do the work. */
export function isOrphan({ pid, at }: Pending): boolean {
  return !isRunning(pid) || Math.abs(Date.now() - Date.parse(at)) > LONGEST_SNAPSHOT_MS;
}

/** Waits for the snapshots that are being taken now. */
export async function awaitSnapshots(repository: Repository, patienceMs: number): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (const pending of listPending(repository)) {
    while (Date.now() < deadline && existsSync(pending.file) && !isOrphan(pending)) await sleep(POLL_MS);
  }
}

/** Whether a hook's process is still at a snapshot for this session, after which it will seal. */
export function isSnapshotting(repository: Repository, { agent, id }: SessionKey): boolean {
  return listPending(repository).some(
    (pending) => pending.session.id === id && pending.session.agent === agent && !isOrphan(pending),
  );
}

/** The hook writes the request once it knows the process's id, which a quick process may have to wait for. */
export async function awaitRequest(repository: Repository, pid: number): Promise<void> {
  const file = join(requestFolder(repository), String(pid));
  for (let tries = 0; tries < 200 && !existsSync(file); tries++) await sleep(POLL_MS);
}

function readPending(file: string, pid: number): Pending | undefined {
  const request = tryParseJson(readText(file));
  const written = ifExists(() => statSync(file).ctimeMs);
  if (!isObject(request) || !isObject(request.session) || written === undefined) return undefined;
  const at = Date.parse(String(request.at));
  // A network or FAT file system has a clock of its own, or a coarse one. The request's own stamp is by that clock.
  const clocksAgree = at <= written && written <= Date.now();
  return { ...(request as unknown as SnapshotRequest), pid, file, cutoff: clocksAgree ? at : written };
}
