import { join } from 'node:path';
import * as v from 'valibot';
import type { Repository } from '../../git/repository.ts';
import type { SessionKey } from '../../model/event.ts';
import { Time, type Infer } from '../../model/schema.ts';
import { stemOf } from '../../store/layout.ts';
import { readLocal } from '../../git/local.ts';
import { listFolder } from '../../support/files.ts';
import { SnapshotRequest } from '../request.ts';
import { STAMPS } from '../scan/file-entry.ts';
import { sessionFolder, snapshotsPath } from './folders.ts';

export const TURN_FILE = 'turn';
/** Raised when what is stored changes shape. Files of another layout read as missing. */
export const LAYOUT = 1;

/** A deleted file has its path alone. */
export type StoredEntry = readonly [path: string, oid?: string, stamps?: readonly number[]];

const isString = (value: unknown): boolean => typeof value === 'string';

function isStoredEntry(value: unknown): boolean {
  if (!Array.isArray(value) || !isString(value[0])) return false;
  const stamps: unknown = value[2];
  const hasStamps = Array.isArray(stamps) && stamps.length === STAMPS.length && stamps.every(Number.isFinite);
  return value.length === 1 || (isString(value[1]) && hasStamps);
}

/** For lists that can have thousands of items. `v.array` would copy each, and delay the snapshot. */
function listOf<Item>(isItem: (value: unknown) => boolean): v.GenericSchema<readonly Item[]> {
  return v.custom<readonly Item[]>((value) => Array.isArray(value) && value.every(isItem));
}

const Paths = listOf<string>(isString);
/** A long list is kept in a file in `bases/`, which snapshots share, and this is then its name. */
const StoredList = v.union([Paths, v.string()]);
export type StoredList = Infer<typeof StoredList>;
const flag = v.optional(v.boolean());

/** `base` is the name of a file in `bases/`, or empty. */
const StoredTree = v.object({ base: v.string(), changes: listOf<StoredEntry>(isStoredEntry) });
export type StoredTree = Infer<typeof StoredTree>;

/** `Snapshot` describes the fields. */
const StoredSnapshot = v.object({
  tree: StoredTree,
  head: v.optional(v.string()),
  outside: StoredList,
  folderModes: v.optional(StoredList),
  late: Paths,
  lateFolders: Paths,
});
export type StoredSnapshot = Infer<typeof StoredSnapshot>;

/** The names of the files in `bases/` that a snapshot cannot be read without. */
export function sharedFilesOf({ tree, outside, folderModes }: StoredSnapshot): string[] {
  return [tree.base, outside, folderModes].filter((name) => typeof name === 'string').filter(Boolean);
}

const StoredScan = v.object({
  ...StoredSnapshot.entries,
  at: v.number(),
  endedAt: v.optional(v.number(), Number.MAX_SAFE_INTEGER),
  goneBy: v.number(),
});

/** A worktree's latest scan, and the one before it. */
export const RecentScans = v.object({ after: StoredScan, before: v.optional(StoredScan) });

/** A checkpoint's snapshots. They stay on this machine. */
export const LocalCheckpoint = v.object({
  id: v.string(),
  session: SnapshotRequest.entries.session,
  /** The worktree's id, from `worktreeIdOf`. */
  place: v.string(),
  workTree: v.string(),
  started_at: Time,
  at: Time,
  /** Missing if no snapshot was taken before the turn's end. */
  before: v.optional(StoredSnapshot),
  after: StoredSnapshot,
  /** No hook reported the turn's start, so `before` is from some time earlier. */
  unprompted: flag,
  /** No hook reported the turn's end, so `after` is from some time later. */
  unstopped: flag,
  /** Another session had a turn in this work tree meanwhile. */
  overlapped: flag,
});
export type LocalCheckpoint = Infer<typeof LocalCheckpoint>;

/** The work tree as a rewind or a revert found it. It stays until a person drops it. */
export const SavedState = v.object({
  ...LocalCheckpoint.entries,
  /** The checkpoint that was rewound to, or reverted. */
  rewound: v.string(),
  reverted: flag,
  /** The files that were about to change. */
  files: Paths,
});
export type SavedState = Infer<typeof SavedState>;

/** Where a session stands between two hooks. */
export const TurnState = v.object({
  /** The time of the latest request that was answered. */
  at: Time,
  /** The worktree's id, from `worktreeIdOf`. */
  place: v.string(),
  latest: StoredSnapshot,
  /** Set while `latest` is the start of a turn that has not ended. */
  open: v.optional(v.object({ cutoff: v.number() })),
  /** When its latest turn ended. */
  ended: v.optional(Time),
});
export type TurnState = Infer<typeof TurnState>;

/** Any file in a session's folder. */
export const SessionRecord = v.union([LocalCheckpoint, TurnState]);

export function snapshotsIn(record: Infer<typeof SessionRecord | typeof RecentScans>): StoredSnapshot[] {
  return 'latest' in record ? [record.latest] : [record.before ?? [], record.after].flat();
}

const CurrentLayout = v.object({ layout: v.literal(LAYOUT) });

/** Undefined for a file that is missing, damaged or of another layout. */
export function readRecord<Output>(schema: v.GenericSchema<unknown, Output>, path: string): Output | undefined {
  return readLocal(v.intersect([CurrentLayout, schema]), path);
}

/** The ids of a session's checkpoints whose snapshots are here. */
export function localIds(repository: Repository, session: SessionKey): string[] {
  return listFolder(sessionFolder(repository, session)).filter((name) => name !== TURN_FILE);
}

/** Those of some sessions, or all. */
export function savedStates(repository: Repository, sessions?: readonly SessionKey[]): SavedState[] {
  const folder = snapshotsPath(repository, 'saved');
  const stems = sessions && new Set(sessions.map(stemOf));
  return listFolder(folder)
    .filter((name) => !name.endsWith('.tmp') && (stems?.has(name.slice(0, name.indexOf('.'))) ?? true))
    .flatMap((name) => readRecord(SavedState, join(folder, name)) ?? []);
}
