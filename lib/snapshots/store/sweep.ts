import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../../git/repository.ts';
import { DAY_MS } from '../../support/durations.ts';
import { listFolder, listTree, readText, writePrivate } from '../../support/files.ts';
import { removeFile, removeTree } from '../../support/open-files.ts';
import { KEEP_DAYS, MAX_SNAPSHOT_BYTES, MAX_STORE_BYTES, NEW_BYTES_WHEN_FULL } from '../limits.ts';
import type { Room } from '../scan/read-files.ts';
import { diskBytes } from './disk.ts';
import { snapshotsPath } from './folders.ts';
import { ReachableFiles } from './reachable.ts';
import { readRecord, RecentScans, SavedState, SessionRecord, snapshotsIn, TURN_FILE } from './records.ts';

export interface Bounds {
  readonly bytes: number;
  readonly days: number;
}

interface RecordFile {
  readonly path: string;
  readonly mtimeMs: number;
}

const AnyRecord = v.union([SessionRecord, RecentScans]);

/** A sweep shrinks the store to this share of its limit, so that the next snapshot does not need another. */
const LOW_WATER = 0.8;
/** Files that did not fit an earlier snapshot may fill the store to this share, so they push out no checkpoint. */
const SPARE_UP_TO = 0.75;
/** Saved states are never swept, so they count for at most this share, and checkpoints always have the rest. */
const SAVED_SHARE = 0.5;

/** A damaged count gives NaN. */
function readUsage(repository: Repository): { used: number; sweptAt: number } {
  const usage = readText(snapshotsPath(repository, 'usage')) ?? `0 ${Date.now()}`;
  const [used = 0, sweptAt = 0] = usage.split(' ').map(Number);
  return { used, sweptAt };
}

/** What the next snapshot may copy. The store is past its limit only if no sweep can shrink it further. */
export function roomIn(repository: Repository): Room {
  const { used } = readUsage(repository);
  return {
    forNewFiles: used > MAX_STORE_BYTES ? NEW_BYTES_WHEN_FULL : MAX_SNAPSHOT_BYTES,
    forRetries: Math.min(MAX_SNAPSHOT_BYTES, MAX_STORE_BYTES * SPARE_UP_TO - used) || 0,
  };
}

/** Counts what was added, and sweeps once a day or when the store is full. Call it under the lock. */
export function keepInBounds(repository: Repository, addedBytes: number): void {
  const { used, sweptAt } = readUsage(repository);
  const isFine = used + addedBytes <= MAX_STORE_BYTES && Math.abs(Date.now() - sweptAt) < DAY_MS;
  if (isFine) writePrivate(snapshotsPath(repository, 'usage'), `${used + addedBytes} ${sweptAt}`);
  else sweep(repository, { bytes: MAX_STORE_BYTES * LOW_WATER, days: KEEP_DAYS });
}

/**
 * Keeps what rewinds saved and the newest snapshots that fit the bounds, and removes every byte that none of them needs.
 *
 * A damaged record does not tell which bytes it needs, and they may be the only copy of a person's work. So while it
 * stays, so does every blob and base that is not newer than it. Gives the paths of such records.
 */
export function sweep(repository: Repository, bounds: Bounds = { bytes: Infinity, days: KEEP_DAYS }): string[] {
  const reachable = new ReachableFiles(repository);
  const damaged: RecordFile[] = [];
  const isRecent = ({ mtimeMs }: RecordFile): boolean => Date.now() - mtimeMs < bounds.days * DAY_MS;

  let saved = 0;
  for (const file of recordFiles(repository, 'saved')) {
    const state = readRecord(SavedState, file.path);
    const needs = state && reachable.needs([state.after]);
    if (!needs) damaged.push(file);
    else if (state.files.length > 0 || isRecent(file)) saved += diskBytes(file.path) + needs.claim();
    else removeFile(file.path);
  }

  let used = Math.min(saved, MAX_STORE_BYTES * SAVED_SHARE) + diskBytes(snapshotsPath(repository, 'blobs'));
  let [hasCheckpoint, isFull] = [false, false];
  for (const file of recordFiles(repository, 'sessions', 'seen')) {
    const isWanted: boolean = !isFull && isRecent(file);
    const record: v.InferOutput<typeof AnyRecord> | undefined = isWanted ? readRecord(AnyRecord, file.path) : undefined;
    const needs = record && reachable.needs(snapshotsIn(record));
    // The newest checkpoint stays whatever its size.
    if (needs && hasCheckpoint && used + diskBytes(file.path) + needs.bytes > bounds.bytes) isFull = true;
    if (needs && !isFull) {
      used += diskBytes(file.path) + needs.claim();
      hasCheckpoint ||= 'id' in record;
    } else if (isWanted && !needs && !file.path.startsWith(snapshotsPath(repository, 'seen'))) damaged.push(file);
    else removeFile(file.path);
  }

  removeUnneeded(repository, reachable, damaged);
  writePrivate(snapshotsPath(repository, 'usage'), `${used} ${Date.now()}`);
  return damaged.map(({ path }) => path);
}

/** The records in these folders, the newest first. What a killed write left is removed on the way. */
function recordFiles(repository: Repository, ...folders: string[]): RecordFile[] {
  const files: RecordFile[] = [];
  for (const path of folders.flatMap((folder) => listTree(snapshotsPath(repository, folder)))) {
    const stats = statSync(path);
    if (path.endsWith('.tmp')) removeFile(path);
    else if (stats.isFile()) files.push({ path, mtimeMs: stats.mtimeMs });
  }
  return files.sort((a, b) => b.mtimeMs - a.mtimeMs);
}

function removeUnneeded(repository: Repository, reachable: ReachableFiles, damaged: readonly RecordFile[]): void {
  const removeFrom = (folder: string, isNeeded: (path: string, name: string) => boolean): void => {
    for (const name of listFolder(snapshotsPath(repository, folder))) {
      const path = snapshotsPath(repository, folder, name);
      if (!isNeeded(path, name)) removeTree(path);
    }
  };
  const mayBeNeeded = (path: string): boolean =>
    reachable.has(path) || damaged.some(({ mtimeMs }) => statSync(path).mtimeMs <= mtimeMs);
  removeFrom('blobs', mayBeNeeded);
  removeFrom('bases', mayBeNeeded);
  removeFrom('sessions', (path) => listFolder(path).length > 0);
  removeFrom('open', (_, stem) => existsSync(join(snapshotsPath(repository, 'sessions', stem), TURN_FILE)));
}
