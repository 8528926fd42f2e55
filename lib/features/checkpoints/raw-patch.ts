import type { Repository } from '../../git/repository.ts';
import type { Located } from './find.ts';
import { localCheckpointOf, snapshotOf } from './local.ts';
import { SnapshotStore } from '../../snapshots/store/snapshot-store.ts';
import { changesBetween } from '../../snapshots/trace/changes.ts';
import { patchOf } from '../../snapshots/trace/patch.ts';

const RAW = {
  redact: (text: string) => text,
  withheld: new Map(),
  maxFileBytes: Infinity,
  maxBytes: 256 * 1024 * 1024,
  maxEdits: 10_000,
};

/** All that differs between a checkpoint's two snapshots, with nothing redacted. */
export async function rawPatch(repository: Repository, located: Located): Promise<string> {
  using store = new SnapshotStore(repository);
  const checkpoint = localCheckpointOf(store, located);
  const changes = changesBetween(snapshotOf(store, checkpoint, 'before'), snapshotOf(store, checkpoint, 'after'));
  return await patchOf(store.blobs, changes, RAW);
}
