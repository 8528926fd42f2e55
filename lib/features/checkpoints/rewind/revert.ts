import type { Checkpoint } from '../../../model/checkpoint.ts';
import { LibraError } from '../../../model/errors.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { decodePath } from '../../../snapshots/byte-paths.ts';
import { scanPresent } from '../../../snapshots/present.ts';
import { isSame, isSymlink, type FileEntry } from '../../../snapshots/scan/file-entry.ts';
import type { FileDifference } from '../../../snapshots/scan/file-tree.ts';
import { contentOf } from '../../../snapshots/scan/files.ts';
import { folderModeEntry, folderModesOf, type Snapshot } from '../../../snapshots/scan/snapshot.ts';
import { isOfWorktree, withSnapshotsLock } from '../../../snapshots/store/folders.ts';
import type { LocalCheckpoint } from '../../../snapshots/store/records.ts';
import { SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import { changesBetween, ignoredBetween, type TurnChange } from '../../../snapshots/trace/changes.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { oneLine } from '../../../text/printable.ts';
import { plural } from '../../../text/wording.ts';
import type { Located } from '../find.ts';
import { localCheckpointOf, otherWorktree, snapshotOf } from '../local.ts';
import { carryOut, type ApplyOptions, type Outcome } from './carry-out.ts';
import { allTurns } from './history.ts';
import { mergeText } from './merge.ts';
import { planRewind, REASONS } from './plan.ts';
import { recordRewind } from './record.ts';

export interface Revert extends Outcome {
  readonly checkpoint: string;
  /** Every change is known to be the turn's own. */
  readonly exact: boolean;
}

/** What a file becomes, or why the turn's change to it cannot be taken back. */
type Reverted = { readonly path: string } & (
  | { readonly entry: FileEntry | undefined; readonly isMerged?: boolean; readonly conflict?: undefined }
  | { readonly conflict: string }
);

/** Works out how to take back one turn and keep all that came after it, and with `apply` does it. */
export async function revert(sessions: Sessions, located: Located, options: ApplyOptions): Promise<Revert> {
  using store = new SnapshotStore(sessions.store.repository);
  const checkpoint = localCheckpointOf(store, located);
  if (!isOfWorktree(store.repository, checkpoint)) throw otherWorktree(checkpoint);
  const all = await allTurns(sessions);
  const turn = all.find(({ id }) => id === checkpoint.id);
  const work = (): Promise<Outcome> => revertFiles(store, checkpoint, turn, options);
  const outcome = await (options.apply ? withSnapshotsLock(store.repository, work) : work());
  const undoes = turn && !turn.undone && turn.files.length > 0 && outcome.skipped.length === 0 ? [turn] : [];
  const describe = (number: number | undefined): string => `Turn ${number} was reverted, and later work was kept.`;
  await recordRewind(sessions.store, all, { reason: 'revert', checkpoint, outcome, undoes, redoes: [], describe });
  return { checkpoint: checkpoint.id, exact: outcome.changes.every(({ exact }) => exact), ...outcome };
}

async function revertFiles(
  store: SnapshotStore,
  checkpoint: LocalCheckpoint,
  turn: Checkpoint | undefined,
  options: ApplyOptions,
): Promise<Outcome> {
  const [before, after] = [snapshotOf(store, checkpoint, 'before'), snapshotOf(store, checkpoint, 'after')];
  const changes = ownChanges(checkpoint, turn, changesBetween(before, after));
  const ignored = ignoredBetween(before, after);
  const also = [...changes, ...ignored].map(({ path }) => path);
  const present = await scanPresent(store, { copy: options.apply, also });
  const files = await mapConcurrently(changes, 4, (change) =>
    revertFile(store, change, present.tree.get(change.path), options.apply),
  );
  const clean = files.filter((file) => file.conflict === undefined);
  const tree = present.tree.with(new Map(clean.map(({ path, entry }) => [path, entry])));
  const target = { ...present, tree, folderModes: revertedFolderModes(before, after, present) };
  const plan = planRewind(store.repository.workTree, present, target);
  const conflicts = [
    ...files.filter((file) => file.conflict !== undefined),
    ...plan.skipped.map(({ path, reason }) => ({ path, conflict: REASONS[reason] })),
  ];
  if (conflicts.length > 0) throw conflictError(checkpoint.id, conflicts);

  const inexact = new Set(turn?.inexact);
  const merged = new Set(clean.flatMap(({ path, isMerged }) => (isMerged ? path : [])));
  const marks = (path: string): { exact: boolean } => ({ exact: !inexact.has(decodePath(path)) });
  const skipped = ignored
    .filter(({ path, from }) => !isSame(present.tree.get(path), from))
    .map(({ path }) => ({ path, reason: 'ignored-by-turn' }) as const);
  return carryOut(store, { checkpoint, present, plan: { ...plan, skipped }, reverted: true, merged, marks }, options);
}

/** Snapshots that span more than the turn hold other work too. The trace tells which files are the turn's. */
function ownChanges(
  { unprompted, unstopped, overlapped }: LocalCheckpoint,
  turn: Checkpoint | undefined,
  changes: TurnChange[],
): TurnChange[] {
  if (!unprompted && !unstopped && !overlapped) return changes;
  const named = new Set(turn?.files);
  return changes.filter(({ path }) => named.has(decodePath(path)));
}

/** A three-way merge whose base is the file as the turn left it. With `copy`, the result goes into the store. */
async function revertFile(
  { blobs, repository }: SnapshotStore,
  { path, from: before, to: after }: FileDifference,
  now: FileEntry | undefined,
  copy: boolean,
): Promise<Reverted> {
  if (isSame(now, before)) return { path, entry: now };
  if (before && !before.oid) return { path, conflict: REASONS['not-saved'] };
  // A file that changed just after the stop has no saved bytes there, but its stamp tells that it has not changed again.
  if (isSame(now, after) || (now && !after?.oid && now.ctime === after?.ctime)) return { path, entry: before };
  if (!now) return { path, conflict: 'it has been deleted or moved since' };
  if (!before) return { path, conflict: 'the turn made it, and it has changed since' };
  if (!after) return { path, conflict: 'the turn deleted it, and another has taken its place' };
  if ([now, before, after].some(isSymlink)) return { path, conflict: 'it is or was a link, and has changed since' };

  const mode = now.mode === after.mode ? before.mode : now.mode;
  if (now.oid && now.oid === after.oid) return { path, entry: { ...before, mode }, isMerged: true };
  if (before.oid === after.oid || before.oid === now.oid) return { path, entry: { ...now, mode }, isMerged: true };
  const ours = now.oid ? contentOf(repository.workTree, path, false) : undefined;
  const [base, wanted] = await Promise.all([blobs.read(after.oid), blobs.read(before.oid)]);
  if (!ours || !base || !wanted) return { path, conflict: 'it has changed since, and a version of it was not saved' };
  const content = await mergeText(repository, [ours, base, wanted]);
  if (!content) return { path, conflict: 'what the turn changed has changed again since' };
  const oid = copy ? blobs.keep(content) : blobs.idOf(content);
  return { path, entry: { ...now, oid, mode, size: content.length }, isMerged: true };
}

/** The permissions from before the turn, for the folders that are still as the turn left them, or that it removed. */
function revertedFolderModes(before: Snapshot, after: Snapshot, present: Snapshot): string[] {
  const [left, now] = [folderModesOf(after), folderModesOf(present)];
  return [...folderModesOf(before)]
    .filter(([path]) => (now.has(path) ? now.get(path) === left.get(path) : !left.has(path)))
    .map(([path, mode]) => folderModeEntry(path, mode));
}

function conflictError(id: string, conflicts: readonly { path: string; conflict: string }[]): LibraError {
  const heading = `checkpoint ${id} cannot be reverted, because of a conflict in ${plural(conflicts.length, 'file')}:`;
  const rows = conflicts.map(({ path, conflict }) => `  ${oneLine(decodePath(path))}  (${conflict})`);
  const unsaved = conflicts.filter(({ conflict }) => conflict === REASONS['not-saved']).length;
  const advice =
    unsaved > 0
      ? 'libra cannot put back a file of which it has no copy: restore it from git, or by hand.'
      : `Revert the later turns first, or see the changes with \`libra checkpoint diff ${id}\`.`;
  const which = unsaved > 0 ? 'any other file' : 'a file';
  const rewind = `\`libra checkpoint rewind ${id} --before -- PATH\` puts ${which} back whole, without its later changes.`;
  return new LibraError('conflict', [heading, ...rows].join('\n'), {
    hint: [`Nothing was changed. ${advice}`, ...(unsaved < conflicts.length ? [rewind] : [])],
  });
}
