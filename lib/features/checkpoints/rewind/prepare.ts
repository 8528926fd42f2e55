import { accessSync, constants } from 'node:fs';
import { isSystemError, LibraError } from '../../../model/errors.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { plural } from '../../../text/wording.ts';
import { fsPath, decodePath } from '../../../snapshots/byte-paths.ts';
import { isSymlink } from '../../../snapshots/scan/file-entry.ts';
import { contentOf, realFoldersAbove } from '../../../snapshots/scan/files.ts';
import type { FileDifference } from '../../../snapshots/scan/file-tree.ts';
import type { SnapshotStore } from '../../../snapshots/store/snapshot-store.ts';
import type { Plan } from './plan.ts';

const UNTOUCHED = 'Nothing was changed.';

/** Throws unless the bytes for every step are there. With `copy`, it also copies those that are borrowed. */
export async function checkBlobs(
  { blobs }: SnapshotStore,
  steps: readonly FileDifference[],
  copy: boolean,
): Promise<void> {
  const isThere = async (oid: string): Promise<boolean> =>
    copy ? blobs.ensureCopy(oid) : (await blobs.read(oid)) !== undefined;
  const found = await mapConcurrently(steps, 8, async ({ to }) => !to || isThere(to.oid));
  const lost = steps.filter((_, index) => !found[index]);
  if (lost.length > 0) {
    throw new LibraError('snapshot-incomplete', `the saved bytes of ${listPaths(lost)} are gone or damaged`, {
      hint: [
        UNTOUCHED,
        'If `git gc` removed a commit that was amended or rebased, fetch it again.',
        'Else pick another checkpoint, or name the other files after `--`.',
      ],
    });
  }
}

/** Throws unless every folder that the plan changes can be written, or is about to be made so. */
export function checkWritable(root: string, { steps, folders }: Plan): void {
  const opened = new Set(folders.flatMap(({ path, from, to }) => (from !== undefined && to & 0o200 ? path : [])));
  const locked = steps.filter(({ path }) => {
    const folder = realFoldersAbove(root, path).at(-1) ?? '';
    return !opened.has(folder) && !canWriteIn(root, folder);
  });
  if (locked.length > 0) {
    throw new LibraError('not-writable', `no permission to change ${listPaths(locked)}`, {
      hint: [UNTOUCHED, 'Make the folder writable and try again.'],
    });
  }
}

/** Puts on the disk a private copy of each file that is about to be replaced, even one that HEAD has. */
export function saveReplacedFiles({ blobs, repository }: SnapshotStore, steps: readonly FileDifference[]): void {
  for (const { path, from } of steps) {
    if (!from) continue;
    const content = contentOf(repository.workTree, path, isSymlink(from));
    if (!content || blobs.idOf(content) !== from.oid) {
      throw new LibraError('busy', `${decodePath(path)} is changing`, {
        hint: [UNTOUCHED, 'Stop whatever is writing to it and try again.'],
      });
    }
    blobs.keepDurably(from.oid, content);
  }
}

function canWriteIn(root: string, folder: string): boolean {
  try {
    accessSync(fsPath(root, folder), constants.W_OK | constants.X_OK);
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}

function listPaths(steps: readonly FileDifference[]): string {
  const names = steps.slice(0, 5).map(({ path }) => decodePath(path));
  return (
    names.join(', ') + (steps.length > names.length ? ` and ${plural(steps.length - names.length, 'more file')}` : '')
  );
}
