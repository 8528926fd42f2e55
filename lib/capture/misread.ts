import { existsSync } from 'node:fs';
import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import type { Infer } from '../model/schema.ts';
import { sessionOfStem, stemOf } from '../store/layout.ts';
import { localPath, readLocal, writeLocal } from '../git/local.ts';
import { listFolder } from '../support/files.ts';
import { plural } from '../text/wording.ts';

const Misreading = v.object({ path: v.string(), unknown: v.number(), understood: v.number() });

/** A transcript much of which is of no known form, as when the agent has changed its format. */
export type Misreading = Infer<typeof Misreading>;

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'misread', stemOf(session));

/** Keeps what a seal found for `status`, or clears it. */
export function noteMisreading(repository: Repository, session: SessionKey, found: Misreading | undefined): void {
  writeLocal(pathOf(repository, session), found);
}

/** Those whose transcripts are still there. */
export function listMisread(repository: Repository): (Misreading & { readonly session: SessionKey })[] {
  return listFolder(localPath(repository, 'misread')).flatMap((stem) => {
    const session = sessionOfStem(stem);
    const found = session && readLocal(Misreading, pathOf(repository, session));
    return found && existsSync(found.path) ? [{ ...found, session }] : [];
  });
}

export function describeMisreading({ unknown, understood }: Misreading): string {
  const share = understood === 0 ? 'nothing in it' : plural(unknown, 'record');
  return `${share} ${understood === 0 ? 'is' : 'are not'} in a form that this libra knows; a newer libra may read more`;
}
