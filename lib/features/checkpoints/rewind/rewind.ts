import type { Checkpoint } from '../../../model/checkpoint.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { coveredBy, decodePath, encodePath } from '../../../snapshots/byte-paths.ts';
import { scanPresent } from '../../../snapshots/present.ts';
import { isSame } from '../../../snapshots/scan/file-entry.ts';
import type { Snapshot } from '../../../snapshots/scan/snapshot.ts';
import { isOfWorktree, withSnapshotsLock } from '../../../snapshots/store/folders.ts';
import type { LocalCheckpoint } from '../../../snapshots/store/records.ts';
import { SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import type { Located } from '../find.ts';
import { localCheckpointOf, otherWorktree, snapshotOf } from '../local.ts';
import { carryOut, type ApplyOptions, type Change, type Outcome } from './carry-out.ts';
import { assertMatched, chooser, chosenPaths } from './choice.ts';
import { doubtsAbout } from './doubts.ts';
import { allTurns, historySince, type Side, type Since } from './history.ts';
import { planRewind, type Doubt } from './plan.ts';
import { recordRewind, type RewindRecord } from './record.ts';

export interface RewindOptions extends ApplyOptions {
  readonly before: boolean;
  /** Only these files and folders, as the user typed them. */
  readonly paths?: readonly string[];
}

export interface Rewind extends Outcome {
  readonly checkpoint: string;
  readonly to: Side;
  /** The work tree is, or would be, known to be just as it was. */
  readonly exact: boolean;
  /** Files that changed between the hook and its snapshot, whether or not the rewind touches them. */
  readonly inexact: string[];
  /** Folders that changed in that time. A file that no snapshot saw may have been deleted from them. */
  readonly inexact_folders: string[];
  readonly head: { readonly recorded: string | null; readonly current: string | null; readonly moved: boolean };
}

/** Works out how to bring the work tree back to a checkpoint, and with `apply` does it. */
export async function rewind(sessions: Sessions, located: Located, options: RewindOptions): Promise<Rewind> {
  using store = new SnapshotStore(sessions.store.repository);
  const all = await allTurns(sessions);
  const work = (): Promise<[Rewind, RewindRecord]> => rewindFiles(store, all, located, options);
  const [result, record] = await (options.apply ? withSnapshotsLock(store.repository, work) : work());
  await recordRewind(sessions.store, all, record);
  return result;
}

async function rewindFiles(
  store: SnapshotStore,
  all: readonly Checkpoint[],
  located: Located,
  options: RewindOptions,
): Promise<[Rewind, RewindRecord]> {
  const root = store.repository.workTree;
  const side = options.before ? 'before' : 'after';
  const checkpoint = localCheckpointOf(store, located);
  const chosen = chosenPaths(root, options.paths ?? [], options.cwd);
  const isHere = isOfWorktree(store.repository, checkpoint);
  if (!isHere && chosen.length === 0) throw otherWorktree(checkpoint);

  const target = snapshotOf(store, checkpoint, side);
  const wasOutside = coveredBy(target.outside);
  const present = await scanPresent(store, {
    copy: options.apply,
    // What was ignored at the checkpoint must not be deleted because a `.gitignore` has lost the line since.
    skip: (path) => !target.tree.get(path) && wasOutside(path),
    // What a rewind replaced must come back, even if it is ignored by now.
    also: located.saved?.files.map(encodePath).filter((path) => target.tree.get(path)),
  });
  assertMatched(chosen, [present.tree, target.tree]);

  const since = historySince(store, all, checkpoint, side);
  const isChosen = chooser(chosen);
  const doubt: Doubt = isHere ? await doubtsAbout(store, present, target, since) : () => 'other-worktree';
  const plan = planRewind(root, present, target, { isChosen, doubt });
  const late = new Set(target.late.filter(isChosen));
  const authorOf = located.saved ? undefined : authorsOf(store, checkpoint, present, since);
  const marks = (path: string): Pick<Change, 'exact' | 'made_by'> => ({ exact: !late.has(path), ...authorOf?.(path) });
  const outcome = await carryOut(store, { checkpoint, present, plan, marks }, options);

  const skipped = new Set(outcome.skipped.map(({ path }) => path));
  const isWhole = ({ files }: Checkpoint): boolean =>
    isHere && files.length > 0 && files.every((path) => isChosen(encodePath(path)) && !skipped.has(path));
  const describe = (turn: number | undefined): string => {
    const moment =
      turn === undefined ? 'another state' : `${side === 'before' ? 'just before' : 'the end of'} turn ${turn}`;
    return `${chosen.length > 0 ? 'Some' : 'The'} files were rewound to ${moment}.`;
  };
  const [undoes, redoes] = [since.undoes.filter(isWhole), since.redoes.filter(isWhole)];
  const result: Rewind = {
    checkpoint: checkpoint.id,
    to: side,
    exact: skipped.size + late.size + target.lateFolders.length === 0,
    ...outcome,
    inexact: [...late].map(decodePath),
    inexact_folders: target.lateFolders.map((folder) => decodePath(folder) || '.'),
    head: { recorded: target.head ?? null, current: present.head ?? null, moved: target.head !== present.head },
  };
  return [result, { reason: 'rewind', checkpoint, outcome, undoes, redoes, describe }];
}

/** Tells whose change to a file a rewind takes back, unless it is the turn's alone. */
function authorsOf(
  store: SnapshotStore,
  checkpoint: LocalCheckpoint,
  present: Snapshot,
  since: Since,
): (path: string) => Pick<Change, 'made_by'> {
  const after = store.trees.loadTree(checkpoint.after.tree);
  const turn = since.turns.find(({ id }) => id === checkpoint.id);
  const redone = since.redoes.find(({ id }) => id === checkpoint.id);
  const needsBefore = turn?.more_files || redone;
  const before = needsBefore && checkpoint.before ? store.trees.loadTree(checkpoint.before.tree) : undefined;
  const own = new Set((turn ?? redone)?.files);
  // A turn that was undone has left its files as they were before it.
  const left = redone ? before : after;
  const others = new Set([...since.turns, ...since.redoes].flatMap(({ files }) => files));
  return (path) => {
    // The trace names only the first files of a very large turn.
    const isOwn = before ? !isSame(before.get(path), after?.get(path)) : own.has(decodePath(path));
    if (isOwn) return isSame(present.tree.get(path), left?.get(path)) ? {} : { made_by: 'turn-and-others' };
    return { made_by: others.has(decodePath(path)) ? 'other-turn' : 'no-turn' };
  };
}
