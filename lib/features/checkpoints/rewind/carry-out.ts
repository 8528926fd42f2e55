import { LibraError, messageOf } from '../../../model/errors.ts';
import { decodePath } from '../../../snapshots/byte-paths.ts';
import { SETTLING_MS } from '../../../snapshots/present.ts';
import { folderModeEntry, type Scan } from '../../../snapshots/scan/snapshot.ts';
import { worktreeIdOf } from '../../../snapshots/store/folders.ts';
import { logMoment } from '../../../snapshots/store/moments.ts';
import type { LocalCheckpoint } from '../../../snapshots/store/records.ts';
import { checkpointId, type SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import { keepInBounds } from '../../../snapshots/store/sweep.ts';
import { logFailure } from '../../../store/failure-log.ts';
import { relativeToRoots } from '../../../text/paths.ts';
import { applyPlan } from './apply.ts';
import { REASONS, type Plan } from './plan.ts';
import { checkBlobs, checkWritable, saveReplacedFiles } from './prepare.ts';

export interface ApplyOptions {
  readonly apply: boolean;
  readonly cwd?: string;
  /** Called just before the first file changes. From then on, an interrupt must abort the signal and not the process. */
  readonly catchInterrupts?: () => AbortSignal;
}

export interface Change {
  /** A folder's ends in `/`; its permissions are restored. */
  readonly path: string;
  readonly action: 'create' | 'restore' | 'delete';
  readonly exact: boolean;
  /** Whose change is taken back, where it is not the turn's alone. */
  readonly made_by?: 'turn-and-others' | 'other-turn' | 'no-turn';
  /** The file has changed since the turn, and a revert keeps those changes. */
  readonly merged?: boolean;
}

/** What a rewind or a revert does, or would do. */
export interface Outcome {
  readonly applied: boolean;
  readonly changes: Change[];
  readonly skipped: { path: string; reason: string; message: string }[];
  /** The checkpoint that holds the work tree as it was found. */
  readonly undo?: string;
}

export interface Job {
  readonly checkpoint: LocalCheckpoint;
  readonly present: Scan;
  readonly plan: Plan;
  readonly reverted?: boolean;
  /** The files whose new bytes a revert has just made, and which no snapshot has. */
  readonly merged?: ReadonlySet<string>;
  /** What to say of the change to a file. */
  readonly marks: (path: string) => Pick<Change, 'exact' | 'made_by'>;
}

/** As for a process that SIGINT ended. */
const INTERRUPTED = 130;

/** Checks that the plan can be carried out, and with `apply` saves the work tree and does it. */
export async function carryOut(store: SnapshotStore, job: Job, options: ApplyOptions): Promise<Outcome> {
  const { plan, merged, marks } = job;
  const { apply } = options;
  await checkBlobs(store, apply ? plan.steps : plan.steps.filter(({ path }) => !merged?.has(path)), apply);
  checkWritable(store.repository.workTree, plan);
  const done = apply ? await saveAndApply(store, job, options) : undefined;
  const { steps, folders, skipped } = done ?? plan;
  const changes = steps.map(({ path, from, to }): Change => ({
    path: decodePath(path),
    action: to ? (from ? 'restore' : 'create') : 'delete',
    ...marks(path),
    ...(merged?.has(path) && { merged: true }),
  }));
  for (const { path, from } of folders)
    if (from !== undefined) changes.push({ path: `${decodePath(path)}/`, action: 'restore', exact: true });
  return {
    applied: apply,
    changes,
    skipped: skipped.map(({ path, reason }) => ({ path: decodePath(path), reason, message: REASONS[reason] })),
    undo: done?.undo,
  };
}

async function saveAndApply(
  store: SnapshotStore,
  job: Job,
  { cwd, catchInterrupts }: ApplyOptions,
): Promise<Plan & { undo: string }> {
  const { repository } = store;
  const { checkpoint, plan } = job;
  saveReplacedFiles(store, plan.steps);
  const present = { ...job.present, tree: store.trees.compact(plan.found, job.present.at - SETTLING_MS) };
  const undo = saveState(store, { ...job, present });

  const signal = catchInterrupts?.();
  const keepFolder = cwd && relativeToRoots(cwd, [repository.workTree]);
  const made = await applyPlan(store, plan, { keepFolder, signal }).catch((error: unknown) => {
    const stopped = `the ${job.reverted ? 'revert' : 'rewind'} stopped halfway`;
    const hint = ['Run it again to finish.', `To undo: libra checkpoint rewind ${undo} --apply`];
    throw signal?.aborted
      ? new LibraError('interrupted', `${stopped}: it was interrupted`, { hint, exitCode: INTERRUPTED })
      : new LibraError('rewind-failed', `${stopped}: ${messageOf(error)}`, { hint, cause: error });
  });
  try {
    store.saveScans({ ...present, tree: present.tree.with(made) });
    keepInBounds(repository, store.writtenBytes);
  } catch (error) {
    // Not thrown, because the rewind is done and the user must be told how to undo it.
    logFailure(repository, checkpoint.session, 'rewind', error);
  }
  const busy = plan.steps.filter(({ path }) => !made.has(path)).map(({ path }) => ({ path, reason: 'busy' as const }));
  return { ...plan, undo, steps: plan.steps.filter(({ path }) => made.has(path)), skipped: [...plan.skipped, ...busy] };
}

/** Saves the work tree as it is, and gives the id to rewind to. */
function saveState(store: SnapshotStore, { checkpoint, present, plan, reverted }: Job): string {
  const { repository } = store;
  const { session, id: rewound } = checkpoint;
  const at = new Date().toISOString();
  const id = checkpointId(session, `${at} ${rewound}`);
  // A scan leaves out a folder that holds only ignored files.
  const changing = plan.folders.flatMap(({ path, from }) => (from === undefined ? [] : folderModeEntry(path, from)));
  const after = store.trees.save({ ...present, folderModes: [...(present.folderModes ?? []), ...changing] });
  const where = { place: worktreeIdOf(repository), workTree: repository.workTree };
  const files = plan.steps.map(({ path }) => decodePath(path));
  store.saveState({ id, session, ...where, started_at: at, at, after, rewound, reverted, files });
  logMoment(repository, id);
  return id;
}
