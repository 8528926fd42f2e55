import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { sessionOfStem, stemOf } from '../../store/layout.ts';
import { listFolder, readText, writePrivate } from '../../support/files.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { Sighting, Snapshot } from '../snapshot/snapshot.ts';
import { Blobs, flush } from './blobs.ts';
import { placeOf, sessionFolder, storePath } from './folders.ts';
import { stored, Trees, type Stored } from './trees.ts';

/** A checkpoint's snapshots. They stay on this machine. */
export interface LocalCheckpoint {
  readonly id: string;
  readonly session: SessionKey;
  readonly place: string;
  readonly workTree: string;
  readonly started_at: string;
  readonly at: string;
  /** Missing where nothing was seen before the turn's end. */
  readonly before?: Stored<Snapshot>;
  readonly after: Stored<Snapshot>;
  /** No hook told of the turn's start, so `before` is from some time earlier. */
  readonly unprompted?: boolean;
  /** No hook told of the turn's end, so `after` is from some time later. */
  readonly unstopped?: boolean;
  /** Another session had a turn in this work tree meanwhile. */
  readonly overlapped?: boolean;
}

/** The work tree as a rewind found it. It is kept with the rewound session, and goes when that is forgotten. */
export interface SavedState extends LocalCheckpoint {
  readonly rewound: string;
  readonly files: readonly string[];
}

/** Where a session stands between two hooks. */
export interface TurnState {
  /** The time of the latest request that was served. */
  readonly at: string;
  readonly place: string;
  readonly latest: Stored<Snapshot>;
  /** Set while `latest` is the start of a turn that has not ended. */
  readonly open?: { readonly cutoff: number };
  /** When its latest turn ended. */
  readonly ended?: string;
}

const TURN_FILE = 'turn';
/** Raised when what is stored changes shape. Files of another layout read as missing, and expire. */
const LAYOUT = 1;

export function checkpointId(session: SessionKey, at: string): string {
  return hash('sha1', `${stemOf(session)} ${at}`).slice(0, 12);
}

export function readRecord<Record>(path: string): Record | undefined {
  const record = tryParseJson(readText(path));
  return isObject(record) && record.layout === LAYOUT ? (record as Record) : undefined;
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

  /** The latest reading of this work tree, by any session. */
  lastSeen(): Sighting | undefined {
    const seen = readRecord<Stored<Sighting>>(storePath(this.repository, 'seen', placeOf(this.repository)));
    return seen && this.trees.load(seen);
  }

  saveSeen(seen: Sighting): void {
    this.#write(storePath(this.repository, 'seen', placeOf(this.repository)), { ...stored(seen), at: seen.at });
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
    const folder = sessionFolder(this.repository, session);
    const name = listFolder(folder).find((file) => file !== TURN_FILE && file === id);
    return name === undefined ? undefined : readRecord(join(folder, name));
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

export function savedStates(repository: Repository): SavedState[] {
  const folder = storePath(repository, 'saved');
  return listFolder(folder).flatMap((name) => readRecord<SavedState>(join(folder, name)) ?? []);
}
