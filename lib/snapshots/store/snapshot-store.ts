import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { sessionOfStem, stemOf } from '../../store/layout.ts';
import { listFolder, writePrivate } from '../../support/files.ts';
import { removeFile } from '../../support/open-files.ts';
import { openTurnPath } from '../request.ts';
import type { Scan } from '../scan/snapshot.ts';
import { BlobStore } from './blob-store.ts';
import { flush, writeToStore } from './disk.ts';
import { worktreeIdOf, savedStatePath, sessionFolder, snapshotsPath } from './folders.ts';
import {
  LAYOUT,
  localIds,
  readRecord,
  sharedFilesOf,
  TURN_FILE,
  LocalCheckpoint,
  RecentScans,
  type SavedState,
  TurnState,
} from './records.ts';
import { TreeStore } from './tree-store.ts';

export function checkpointId(session: SessionKey, at: string): string {
  return hash('sha1', `${stemOf(session)} ${at}`).slice(0, 12);
}

/** Snapshots and their bytes, readable by the owner only. Open it with `using`, and write under `withSnapshotsLock`. */
export class SnapshotStore implements Disposable {
  readonly repository: Repository;
  readonly blobs: BlobStore;
  readonly trees: TreeStore;
  #writtenBytes = 0;

  constructor(repository: Repository) {
    this.repository = repository;
    this.blobs = new BlobStore(repository);
    this.trees = new TreeStore(repository);
  }

  get writtenBytes(): number {
    return this.#writtenBytes + this.blobs.writtenBytes + this.trees.writtenBytes;
  }

  sessions(): SessionKey[] {
    return listFolder(snapshotsPath(this.repository, 'sessions')).flatMap((stem) => sessionOfStem(stem) ?? []);
  }

  /** The last two scans of this work tree, by any session, the latest first. */
  recentScans(): Scan[] {
    const path = snapshotsPath(this.repository, 'seen', worktreeIdOf(this.repository));
    const { after, before } = readRecord(RecentScans, path) ?? {};
    return [after, before].flatMap((scan) => (scan && this.trees.load(scan)) ?? []);
  }

  saveScans(...scans: Scan[]): void {
    const [after, before] = scans
      .slice(0, 2)
      .map((scan) => ({ ...this.trees.save(scan), at: scan.at, endedAt: scan.endedAt, goneBy: scan.goneBy }));
    this.writeRecord(snapshotsPath(this.repository, 'seen', worktreeIdOf(this.repository)), { after, before });
  }

  turn(session: SessionKey): TurnState | undefined {
    return readRecord(TurnState, join(sessionFolder(this.repository, session), TURN_FILE));
  }

  turnSavedAt(session: SessionKey): number {
    return statSync(join(sessionFolder(this.repository, session), TURN_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  saveTurn(session: SessionKey, state: TurnState): void {
    this.writeRecord(join(sessionFolder(this.repository, session), TURN_FILE), state);
    const marker = openTurnPath(this.repository, session);
    if (state.open) writePrivate(marker, this.repository.workTree);
    else removeFile(marker);
  }

  /** `id` may come from a teammate's trace, so it is used in a path only if a file here has that name. */
  checkpoint(session: SessionKey, id: string): LocalCheckpoint | undefined {
    if (!localIds(this.repository, session).includes(id)) return undefined;
    return readRecord(LocalCheckpoint, join(sessionFolder(this.repository, session), id));
  }

  saveCheckpoint(checkpoint: LocalCheckpoint): void {
    this.writeRecord(join(sessionFolder(this.repository, checkpoint.session), checkpoint.id), checkpoint);
  }

  saveState(state: SavedState): void {
    const path = savedStatePath(this.repository, state);
    this.writeRecord(path, state);
    flush(path);
    for (const name of sharedFilesOf(state.after)) flush(snapshotsPath(this.repository, 'bases', name));
  }

  writeRecord(path: string, record: object): void {
    this.#writtenBytes += writeToStore(path, JSON.stringify({ ...record, layout: LAYOUT }));
  }

  [Symbol.dispose](): void {
    this.blobs[Symbol.dispose]();
  }
}
