import { accessSync, constants } from 'node:fs';
import { LibraError } from '../../../model/errors.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { plural } from '../../../text/wording.ts';
import { locate, textOf } from '../../../snapshots/names.ts';
import { isSymlink } from '../../../snapshots/scan/entry.ts';
import { contentOf, realFoldersAbove } from '../../../snapshots/scan/files.ts';
import type { Difference } from '../../../snapshots/scan/tree.ts';
import type { PrivateStore } from '../../../snapshots/store/private-store.ts';

const UNTOUCHED = 'Nothing was changed.';

/** Throws unless every step can be made. With `adopt`, the bytes to restore are then all in the private store. */
export async function checkSteps(store: PrivateStore, steps: readonly Difference[], adopt: boolean): Promise<void> {
  const { blobs, repository } = store;
  const isThere = async (oid: string): Promise<boolean> =>
    adopt ? blobs.adopt(oid) : (await blobs.read(oid)) !== undefined;
  const found = await mapConcurrently(steps, 8, async ({ to }) => !to || isThere(to.oid));
  const lost = steps.filter((_, index) => !found[index]);
  if (lost.length > 0) {
    throw new LibraError('snapshot-incomplete', `the saved bytes of ${some(lost)} are gone or damaged`, {
      hint: [
        UNTOUCHED,
        'If `git gc` removed a commit that was amended or rebased, fetch it again; else pick another checkpoint.',
      ],
    });
  }
  const locked = steps.filter(({ path }) => !canWriteBeside(repository.workTree, path));
  if (locked.length > 0) {
    throw new LibraError('not-writable', `no permission to change ${some(locked)}`, {
      hint: [UNTOUCHED, 'Make the folder writable and try again.'],
    });
  }
}

/** Puts on the disk a private copy of each file that is about to be replaced, even one that HEAD has. */
export function secureReplaced({ blobs, repository }: PrivateStore, steps: readonly Difference[]): void {
  for (const { path, from } of steps) {
    if (!from) continue;
    const content = contentOf(repository.workTree, path, isSymlink(from));
    if (!content || blobs.idOf(content) !== from.oid) {
      throw new LibraError('busy', `${textOf(path)} is changing`, {
        hint: [UNTOUCHED, 'Stop whatever is writing to it and try again.'],
      });
    }
    blobs.keepDurably(from.oid, content);
  }
}

function canWriteBeside(root: string, path: string): boolean {
  const folder = realFoldersAbove(root, path).at(-1) ?? '';
  try {
    accessSync(locate(root, folder), constants.W_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function some(steps: readonly Difference[]): string {
  const names = steps.slice(0, 5).map(({ path }) => textOf(path));
  return (
    names.join(', ') + (steps.length > names.length ? ` and ${plural(steps.length - names.length, 'more file')}` : '')
  );
}
