import { readdirSync } from 'node:fs';
import { foldersAbove, fsPath } from '../../../snapshots/byte-paths.ts';
import { realFoldersAbove, statOf } from '../../../snapshots/scan/files.ts';
import type { Snapshot } from '../../../snapshots/scan/snapshot.ts';
import type { FileDifference } from '../../../snapshots/scan/file-tree.ts';

/** Why a file that differs is left as it is. */
export const REASONS = {
  late: 'it changed before the snapshot could read it',
  'not-saved': 'it was too large or unreadable for the snapshot',
  'cannot-save': 'it is too large or unreadable to save first',
  ignored: 'it is ignored now, or not a plain file',
  nested: 'it is in a nested repository',
  blocked: 'something that must stay is in its way',
  busy: 'it changed during the rewind',
} as const;

export type Reason = keyof typeof REASONS;

export interface Plan {
  readonly steps: readonly FileDifference[];
  readonly skipped: readonly { readonly path: string; readonly reason: Reason }[];
}

/** What may be changed to turn the work tree at `root`, which is `present`, into `target`. */
export function planRewind(root: string, present: Snapshot, target: Snapshot): Plan {
  const late = new Set(target.late);
  const reasons = new Map<string, Reason | undefined>();
  const differences = present.tree.differencesTo(target.tree);
  for (const { path, from, to } of differences) {
    if (to && !to.oid) reasons.set(path, late.has(path) ? 'late' : 'not-saved');
    else if (from && !from.oid) reasons.set(path, 'cannot-save');
    else if (realFoldersAbove(root, path).some((folder) => statOf(root, `${folder}/.git`))) reasons.set(path, 'nested');
  }
  const deletions = differences.filter(({ path, to }) => !to && !reasons.has(path));
  const deleted = new Set(deletions.map(({ path }) => path));
  for (const { path, from } of differences) {
    if (!from && !reasons.has(path)) reasons.set(path, obstacleTo(root, path, deleted));
  }
  return {
    steps: differences.filter(({ path }) => !reasons.get(path)),
    skipped: differences.flatMap(({ path }) => {
      const reason = reasons.get(path);
      return reason ? { path, reason } : [];
    }),
  };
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
  // Where names ignore case, a file that was renamed in case only is found under its old name too.
  const isRenamed = [...deleted].some(
    (other) => other.toLowerCase() === path.toLowerCase() && statOf(root, other)?.ino === stats.ino,
  );
  return isRenamed ? undefined : 'ignored';
}

function willBeEmpty(root: string, folder: string, deleted: ReadonlySet<string>): boolean {
  return readdirSync(fsPath(root, folder), 'latin1').every((name) => {
    const path = `${folder}/${name}`;
    return deleted.has(path) || (statOf(root, path)?.isDirectory() === true && willBeEmpty(root, path, deleted));
  });
}
