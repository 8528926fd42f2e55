import { join, posix } from 'node:path';
import { looseRefs } from '../../git/peek-refs.ts';
import { usesReftable } from '../../git/repository.ts';
import { isObjectId } from '../../git/tree.ts';
import { cleanedIn } from '../../store/cleaned.ts';
import { refOf, sessionOfRef, TRACES } from '../../store/layout.ts';
import { refNameOfLine, refOfLine, type SessionRef, type TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { listFolder, readText } from '../../support/files.ts';

/**
 * When two machines change one file, a file-sync program keeps both versions and gives one another name, such as
 * `ID (conflicted copy)`, `ID.sync-conflict-DATE` or `ID-HOSTNAME`. A copy of a ref may hold events that the ref lacks.
 */
export interface ConflictCopy {
  /** Its path in the git directory, which for a copy of one ref is also its name as a ref. */
  readonly name: string;
  /** The session and commit that it names; undefined if that cannot be read. */
  readonly version?: SessionRef;
  /** It is one line in a copy of `packed-refs`, which holds the user's refs too. */
  readonly isLine?: boolean;
}

export async function listConflictCopies(store: TraceStore): Promise<ConflictCopy[]> {
  const { commonDir } = store.repository;
  const lines = (await store.listing()).split('\n').filter(Boolean);
  const commits = new Map(lines.map((line) => [refNameOfLine(line), line.slice(0, line.indexOf(' '))]));
  // git leaves out of its listing a name that is not valid for a ref, such as one with a space.
  for (const name of usesReftable(store.repository) ? [] : looseRefs(commonDir, TRACES)) {
    if (!commits.has(name) && !sessionOfRef(name) && !name.includes('/.'))
      commits.set(name, readText(join(commonDir, name))?.trim() ?? '');
  }
  const copies = await mapConcurrently([...commits], 64, async ([name, commit]) => {
    const session = isObjectId(commit) ? await store.sessionAt(commit) : undefined;
    const original = session && refOf(session);
    const isRenamed = original && name !== original && posix.basename(name).startsWith(posix.basename(original));
    if (session && isRenamed) return [{ name, version: { ...session, commit } }];
    return sessionOfRef(name) ? [] : [{ name }];
  });
  return [...copies.flat(), ...inPackedCopies(store, new Set(lines))];
}

function inPackedCopies({ repository }: TraceStore, current: ReadonlySet<string>): ConflictCopy[] {
  const isCleaned = cleanedIn(repository);
  const names = listFolder(repository.commonDir).filter((name) => /^packed-refs(?!$|\.lock$|\.new$)/.test(name));
  return names.flatMap((name) =>
    (readText(join(repository.commonDir, name)) ?? '').split('\n').flatMap((line) => {
      const version = current.has(line) ? undefined : refOfLine(line);
      return version && !isCleaned(version) ? { name, version, isLine: true } : [];
    }),
  );
}
