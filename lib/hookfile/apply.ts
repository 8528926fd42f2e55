import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { isSystemError, LibraError, messageOf } from '../model/errors.ts';
import { removeIfEmpty } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { readExactly, resolveLinks, type Edit, type Plan } from './plan.ts';

/** Makes all of a plan's edits, or none. Each file is replaced whole, behind any symlink and with its mode. */
export function applyPlan({ edits, spareFolders }: Plan): void {
  const done: Edit[] = [];
  for (const edit of edits) {
    try {
      if (readExactly(edit.path) !== edit.before)
        throw new LibraError('changed', 'another program changed it just now');
      put(edit, edit.after);
      done.push(edit);
    } catch (cause) {
      for (const made of done.toReversed()) put(made, made.before);
      if (!isSystemError(cause) && !(cause instanceof LibraError)) throw cause;
      throw new LibraError('write-failed', `cannot write ${edit.path}: ${messageOf(cause)}`, {
        hint: 'Check its permissions and run the command again. libra has changed nothing.',
        cause,
      });
    }
  }
  for (const folder of [...spareFolders].toSorted().toReversed()) removeIfEmpty(folder);
}

function put({ path, before, mode, internal }: Edit, text: string | undefined): void {
  const real = resolveLinks(path);
  if (text === undefined) return removeFile(real);
  mkdirSync(dirname(real), { recursive: true, mode: internal ? 0o700 : 0o777 });
  writeFileSync(real, text, before === undefined ? { mode } : {});
}
