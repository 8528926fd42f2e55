import { readdirSync } from 'node:fs';
import { foldersAbove, fsPath } from '../../../snapshots/byte-paths.ts';
import type { FileEntry } from '../../../snapshots/scan/file-entry.ts';
import { realFoldersAbove, statOf } from '../../../snapshots/scan/files.ts';
import type { DetailedScan } from '../../../snapshots/scan/scan-work-tree.ts';
import { folderModesOf, type Snapshot } from '../../../snapshots/scan/snapshot.ts';
import type { FileDifference, FileTree } from '../../../snapshots/scan/file-tree.ts';
import { twinsIn } from './twins.ts';

/** Why a file that differs is left as it is. */
export const REASONS = {
  late: 'it changed before the snapshot could read it',
  'not-saved': 'the snapshot has no copy: it was too large, unreadable or scrubbed',
  'cannot-save': 'it is too large or unreadable to save first',
  ignored: 'it is ignored now, or not a plain file',
  'ignored-by-turn': 'the turn had git ignore it, and it has changed; a rewind to the prompt can restore it',
  'was-ignored': 'it was ignored until an earlier rewind',
  'maybe-older': 'it may be older than the checkpoint',
  'other-worktree': 'the checkpoint is of another worktree',
  sparse: 'a sparse checkout hides it',
  nested: 'it is in a nested repository',
  blocked: 'something that must stay is in its way',
  busy: 'it changed during the rewind, or another program has it open',
} as const;

export type Reason = keyof typeof REASONS;

/** Why a file that the target lacks must not be deleted, if there is a reason. */
export type Doubt = (path: string, entry: FileEntry) => Reason | undefined;

/** A folder's permissions. `from` is undefined for a folder that has to be made. */
export interface FolderStep {
  readonly path: string;
  readonly from?: number;
  readonly to: number;
}

export interface Plan {
  readonly steps: readonly FileDifference[];
  readonly folders: readonly FolderStep[];
  /** The present files, each under one name only. */
  readonly found: FileTree;
  readonly skipped: readonly { readonly path: string; readonly reason: Reason }[];
}

export interface PlanOptions {
  /** Only these files and folders may change. */
  readonly isChosen?: (path: string) => boolean;
  readonly doubt?: Doubt;
}

/** What may be changed to turn the work tree at `root`, which is `present`, into `target`. */
export function planRewind(root: string, present: DetailedScan, target: Snapshot, options: PlanOptions = {}): Plan {
  const { isChosen = () => true, doubt } = options;
  const lacking = present.tree.differencesTo(target.tree).flatMap(({ path, to }) => (to ? [] : path));
  const twins = twinsIn(root, lacking, target.tree);
  // A file with two names is deleted under the new one, and then made again under the old one.
  const found = present.tree.with(new Map(Array.from(twins.values(), (name) => [name, undefined])));
  const differences = found.differencesTo(target.tree).filter(({ path }) => isChosen(path));

  const [late, hidden] = [new Set(target.late), new Set(present.hidden)];
  const reasonToSkip = ({ path, from, to }: FileDifference): Reason | undefined => {
    if (to && !to.oid) return late.has(path) ? 'late' : 'not-saved';
    if (from && !from.oid) return 'cannot-save';
    if (hidden.has(path)) return 'sparse';
    if (isInNestedRepository(root, path)) return 'nested';
    const twin = twins.get(path);
    if (twin !== undefined && !(isChosen(twin) && target.tree.get(twin)?.oid)) return 'blocked';
    return from && !to ? doubt?.(path, from) : undefined;
  };
  const reasons = new Map(differences.map((difference) => [difference.path, reasonToSkip(difference)]));
  const deleted = new Set(differences.flatMap(({ path, to }) => (to || reasons.get(path) ? [] : path)));
  const freed = new Set([...twins].flatMap(([path, name]) => (deleted.has(path) ? name : [])));
  for (const { path, from } of differences) {
    if (!from && !reasons.get(path) && !freed.has(path)) reasons.set(path, obstacleTo(root, path, deleted));
  }
  const steps = differences.filter(({ path }) => !reasons.get(path));
  return {
    found,
    steps,
    folders: folderSteps(root, target, steps, isChosen),
    skipped: differences.flatMap(({ path }) => {
      const reason = reasons.get(path);
      return reason ? { path, reason } : [];
    }),
  };
}

/** The folders that the steps write into, and any other whose permissions differ. */
function folderSteps(
  root: string,
  target: Snapshot,
  steps: readonly FileDifference[],
  isChosen: (path: string) => boolean,
): FolderStep[] {
  const written = new Set(steps.flatMap(({ path, to }) => (to ? foldersAbove(path) : [])));
  return [...folderModesOf(target)].flatMap(([path, to]): FolderStep | [] => {
    const stats = statOf(root, path);
    const from = stats?.isDirectory() ? stats.mode & 0o7777 : undefined;
    const inside = `${path}/.`;
    const mayChange = (): boolean =>
      isChosen(path) && realFoldersAbove(root, inside).at(-1) === path && !isInNestedRepository(root, inside);
    if (from !== undefined && from !== to && mayChange()) return { path, from, to };
    return written.has(path) ? { path, to } : [];
  });
}

function isInNestedRepository(root: string, path: string): boolean {
  return realFoldersAbove(root, path).some((folder) => statOf(root, `${folder}/.git`));
}

/** Why a file could not be created at `path`, even after the files in `deleted` are gone. */
function obstacleTo(root: string, path: string, deleted: ReadonlySet<string>): Reason | undefined {
  for (const folder of foldersAbove(path).reverse()) {
    const stats = statOf(root, folder);
    if (!stats || deleted.has(folder)) return undefined;
    if (!stats.isDirectory()) return 'blocked';
  }
  const stats = statOf(root, path);
  if (!stats) return undefined;
  if (stats.isDirectory()) return willBeEmpty(root, path, deleted) ? undefined : 'blocked';
  return 'ignored';
}

function willBeEmpty(root: string, folder: string, deleted: ReadonlySet<string>): boolean {
  return readdirSync(fsPath(root, folder), 'latin1').every((name) => {
    const path = `${folder}/${name}`;
    return deleted.has(path) || (statOf(root, path)?.isDirectory() === true && willBeEmpty(root, path, deleted));
  });
}
