import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { listFolder, readText } from '../../support/files.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { Snapshot } from '../scan/snapshot.ts';
import { sessionFolder, storePath } from './folders.ts';
import type { Stored } from './trees.ts';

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

export const TURN_FILE = 'turn';
/** Raised when what is stored changes shape. Files of another layout read as missing, and expire. */
export const LAYOUT = 1;

export function readRecord<Record>(path: string): Record | undefined {
  const record = tryParseJson(readText(path));
  return isObject(record) && record.layout === LAYOUT ? (record as Record) : undefined;
}

/** The ids of a session's checkpoints whose snapshots are here. */
export function localIds(repository: Repository, session: SessionKey): string[] {
  return listFolder(sessionFolder(repository, session)).filter((name) => name !== TURN_FILE);
}

export function savedStates(repository: Repository): SavedState[] {
  const folder = storePath(repository, 'saved');
  return listFolder(folder).flatMap((name) => readRecord<SavedState>(join(folder, name)) ?? []);
}
