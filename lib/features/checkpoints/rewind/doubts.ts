import { coveredBy, decodePath } from '../../../snapshots/byte-paths.ts';
import type { FileEntry } from '../../../snapshots/scan/file-entry.ts';
import type { DetailedScan } from '../../../snapshots/scan/scan-work-tree.ts';
import type { Snapshot } from '../../../snapshots/scan/snapshot.ts';
import { hasBeenSparse, trackedFiles } from '../../../snapshots/scan/staged.ts';
import type { SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import type { Since } from './history.ts';
import type { Doubt } from './plan.ts';

/** A file's stamp comes from a clock that ticks only every few milliseconds. */
const STAMP_LAG_MS = 50;

/**
 * That a snapshot lacks a file does not prove that the file was made since. This gives the reason, if there is one, to
 * think that it may be a person's own, which was only out of sight.
 */
export async function doubtsAbout(
  store: SnapshotStore,
  present: DetailedScan,
  target: Snapshot,
  since: Since,
): Promise<Doubt> {
  const wasIgnored = coveredBy(since.saved.flatMap(({ after }) => store.trees.load(after)?.outside ?? []));
  const changedByUs = new Set([...since.turns, ...since.saved].flatMap(({ files }) => files));
  // The snapshots of release 0.1 do not tell what a sparse checkout hid.
  const mayHaveBeenHidden =
    !target.folderModes && hasBeenSparse(store.repository) ? (await trackedFiles(store.repository)).blobs : undefined;
  // A file keeps its stamp when its folder is moved.
  const stampOf = ({ ctime, size }: FileEntry): string => `${ctime} ${size}`;
  const vanished = new Set(present.tree.differencesTo(target.tree).flatMap(({ to }) => (to ? stampOf(to) : [])));
  return (path, entry) => {
    if (wasIgnored(path)) return 'was-ignored';
    if (changedByUs.has(decodePath(path))) return undefined;
    const isOlder = entry.ctime < since.time - STAMP_LAG_MS && !vanished.has(stampOf(entry));
    return isOlder || mayHaveBeenHidden?.has(path) ? 'maybe-older' : undefined;
  };
}
