import type { Repository } from '../../../git/repository.ts';
import { LibraError, messageOf } from '../../../model/errors.ts';
import { logFailure } from '../../../store/failure-log.ts';
import { relativeToRoots } from '../../../text/paths.ts';
import type { Located } from '../find.ts';
import { localCheckpointOf, snapshotOf } from '../local.ts';
import { MAX_LISTED_FILES } from '../../../snapshots/limits.ts';
import { decodePath, coveredBy } from '../../../snapshots/byte-paths.ts';
import { scanWorkTree } from '../../../snapshots/scan/scan-work-tree.ts';
import type { Scan, Snapshot } from '../../../snapshots/scan/snapshot.ts';
import { FileTree } from '../../../snapshots/scan/file-tree.ts';
import { worktreeIdOf, withSnapshotsLock } from '../../../snapshots/store/folders.ts';
import { checkpointId, SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import type { LocalCheckpoint } from '../../../snapshots/store/records.ts';
import { keepInBounds } from '../../../snapshots/store/sweep.ts';
import { toStored } from '../../../snapshots/store/tree-store.ts';
import { applySteps } from './apply.ts';
import { planRewind, REASONS, type Plan } from './plan.ts';
import { checkSteps, saveReplacedFiles } from './prepare.ts';

export interface RewindOptions {
  readonly before: boolean;
  readonly apply: boolean;
  readonly cwd?: string;
}

export interface Rewind {
  readonly checkpoint: string;
  readonly to: 'before' | 'after';
  readonly applied: boolean;
  /** The work tree is, or would be, known to be just as it was. */
  readonly exact: boolean;
  readonly changes: { path: string; action: 'create' | 'restore' | 'delete'; exact: boolean }[];
  readonly skipped: { path: string; reason: string; message: string }[];
  /** Files that changed between the hook and its snapshot, whether or not the rewind touches them. */
  readonly inexact: string[];
  /** Folders that changed in that time. A file that no snapshot saw may have been deleted from them. */
  readonly inexact_folders: string[];
  readonly head: { readonly recorded: string | null; readonly current: string | null; readonly moved: boolean };
  /** The checkpoint that holds the work tree as it was found. */
  readonly undo?: string;
}

/** How far a file's `ctime` can lag the clock. The coarsest file systems count in steps of two seconds. */
const SETTLING_MS = 2000;

/** Works out how to bring the work tree back to a checkpoint, and with `apply` does it. */
export async function rewind(repository: Repository, located: Located, options: RewindOptions): Promise<Rewind> {
  using store = new SnapshotStore(repository);
  const work = async (): Promise<Rewind> => {
    const checkpoint = localCheckpointOf(store, located);
    if (checkpoint.place !== worktreeIdOf(repository)) {
      throw new LibraError('other-worktree', `checkpoint ${checkpoint.id} was taken in another worktree`, {
        hint: `Rewind it in ${checkpoint.workTree}, or see its changes with \`libra agent checkpoint diff ${checkpoint.id}\`.`,
      });
    }
    const target = snapshotOf(store, checkpoint, options.before ? 'before' : 'after');
    const present = await scanPresent(store, target, options.apply);
    const plan = planRewind(repository.workTree, present, target);
    await checkSteps(store, plan.steps, options.apply);
    const done = options.apply ? await saveAndApply(store, checkpoint, present, plan, options.cwd) : undefined;
    const to = options.before ? 'before' : 'after';
    return {
      checkpoint: checkpoint.id,
      to,
      applied: options.apply,
      ...describe(done ?? plan, present, target),
      undo: done?.undo,
    };
  };
  return await (options.apply ? withSnapshotsLock(repository, work) : work());
}

/** Skips what was ignored at the checkpoint, so that it is not deleted if a `.gitignore` has lost the line since. */
function scanPresent(store: SnapshotStore, target: Snapshot, keep: boolean): Promise<Scan> {
  const wasOutside = coveredBy(target.outside);
  return scanWorkTree(store.repository, store.recentScans()[0]?.tree ?? FileTree.EMPTY, {
    settledBefore: Date.now() - SETTLING_MS,
    keep: (content) => (keep ? store.blobs.keep(content) : store.blobs.idOf(content)),
    skip: (path) => !target.tree.get(path) && wasOutside(path),
  });
}

async function saveAndApply(
  store: SnapshotStore,
  checkpoint: LocalCheckpoint,
  found: Scan,
  { steps, skipped }: Plan,
  cwd: string | undefined,
): Promise<Plan & { undo: string }> {
  const { repository } = store;
  const { session, place, id: rewound } = checkpoint;
  const { workTree } = repository;
  saveReplacedFiles(store, steps);
  const present = { ...found, tree: store.trees.compact(found.tree, found.at - SETTLING_MS) };
  const at = new Date().toISOString();
  const undo = checkpointId(session, `${at} ${rewound}`);
  const files = steps.slice(0, MAX_LISTED_FILES).map(({ path }) => decodePath(path));
  store.saveState({ id: undo, session, place, workTree, started_at: at, at, after: toStored(present), rewound, files });

  const made = await applySteps(store, steps, cwd && relativeToRoots(cwd, [workTree])).catch((error: unknown) => {
    throw new LibraError('rewind-failed', `the rewind stopped halfway: ${messageOf(error)}`, {
      hint: `Mend that and rewind again, or go back with \`libra agent checkpoint rewind ${undo} --apply\`.`,
      cause: error,
    });
  });
  try {
    store.saveScans({ ...present, tree: present.tree.with(made) });
    keepInBounds(repository, store.writtenBytes);
  } catch (error) {
    // Not thrown, because the rewind is done and the user must be told how to undo it.
    logFailure(repository, session, 'rewind', error);
  }
  const busy = steps.filter(({ path }) => !made.has(path)).map(({ path }) => ({ path, reason: 'busy' as const }));
  return { undo, steps: steps.filter(({ path }) => made.has(path)), skipped: [...skipped, ...busy] };
}

function describe(
  { steps, skipped }: Plan,
  present: Snapshot,
  target: Snapshot,
): Omit<Rewind, 'checkpoint' | 'to' | 'applied'> {
  const late = new Set(target.late);
  return {
    exact: skipped.length + late.size + target.lateFolders.length === 0,
    changes: steps.map(({ path, from, to }) => ({
      path: decodePath(path),
      action: to ? (from ? 'restore' : 'create') : 'delete',
      exact: !late.has(path),
    })),
    skipped: skipped.map(({ path, reason }) => ({ path: decodePath(path), reason, message: REASONS[reason] })),
    inexact: [...late].map(decodePath),
    inexact_folders: target.lateFolders.map((folder) => decodePath(folder) || '.'),
    head: { recorded: target.head ?? null, current: present.head ?? null, moved: target.head !== present.head },
  };
}
