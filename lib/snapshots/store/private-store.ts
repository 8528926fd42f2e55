import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { sessionOfStem, stemOf } from '../../store/layout.ts';
import { listFolder, writePrivate } from '../../support/files.ts';
import type { Sighting } from '../scan/snapshot.ts';
import { Blobs, flush } from './blobs.ts';
import { placeOf, sessionFolder, storePath } from './folders.ts';
import {
  LAYOUT,
  localIds,
  readRecord,
  TURN_FILE,
  type LocalCheckpoint,
  type SavedState,
  type TurnState,
} from './records.ts';
import { stored, Trees, type Stored } from './trees.ts';

export function checkpointId(session: SessionKey, at: string): string {
  return hash('sha1', `${stemOf(session)} ${at}`).slice(0, 12);
}

/** Snapshots and their bytes, readable by the owner only. Open it with `using`, and write under `withStoreLock`. */
export class PrivateStore implements Disposable {
  readonly repository: Repository;
  readonly blobs: Blobs;
  readonly trees: Trees;
  #writtenBytes = 0;

  constructor(repository: Repository) {
    this.repository = repository;
    this.blobs = new Blobs(repository);
    this.trees = new Trees(repository);
  }

  get writtenBytes(): number {
    return this.#writtenBytes + this.blobs.writtenBytes + this.trees.writtenBytes;
  }

  sessions(): SessionKey[] {
    return listFolder(storePath(this.repository, 'sessions')).flatMap((stem) => sessionOfStem(stem) ?? []);
  }

  /** The last two readings of this work tree, by any session, the latest first. */
  sightings(): Sighting[] {
    const path = storePath(this.repository, 'seen', placeOf(this.repository));
    const { after, before } = readRecord<Partial<Record<'after' | 'before', Stored<Sighting>>>>(path) ?? {};
    return [after, before].flatMap((sighting) => (sighting && this.trees.load(sighting)) ?? []);
  }

  saveSightings(...sightings: Sighting[]): void {
    const [after, before] = sightings
      .slice(0, 2)
      .map((seen) => ({ ...stored(seen), at: seen.at, goneBy: seen.goneBy }));
    this.#write(storePath(this.repository, 'seen', placeOf(this.repository)), { after, before });
  }

  turn(session: SessionKey): TurnState | undefined {
    return readRecord(join(sessionFolder(this.repository, session), TURN_FILE));
  }

  turnSavedAt(session: SessionKey): number {
    return statSync(join(sessionFolder(this.repository, session), TURN_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  saveTurn(session: SessionKey, state: TurnState): void {
    this.#write(join(sessionFolder(this.repository, session), TURN_FILE), state);
  }

  /** `id` may come from a teammate's trace, so it is only ever compared with the names that are here. */
  checkpoint(session: SessionKey, id: string): LocalCheckpoint | undefined {
    const name = localIds(this.repository, session).find((file) => file === id);
    return name === undefined ? undefined : readRecord(join(sessionFolder(this.repository, session), name));
  }

  saveCheckpoint(checkpoint: LocalCheckpoint): void {
    this.#write(join(sessionFolder(this.repository, checkpoint.session), checkpoint.id), checkpoint);
  }

  saveState(state: SavedState): void {
    const path = storePath(this.repository, 'saved', `${stemOf(state.session)}.${state.id}`);
    this.#write(path, state);
    flush(path);
    if (state.after.tree.base) flush(storePath(this.repository, 'bases', state.after.tree.base));
  }

  [Symbol.dispose](): void {
    this.blobs[Symbol.dispose]();
  }

  #write(path: string, record: object): void {
    const json = JSON.stringify({ ...record, layout: LAYOUT });
    writePrivate(path, json);
    this.#writtenBytes += json.length;
  }
}
