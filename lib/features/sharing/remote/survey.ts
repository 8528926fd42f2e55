import { git } from '../../../git/run.ts';
import { sessionOfRef, stemOf, TRACES } from '../../../store/layout.ts';
import type { SessionRef } from '../../../store/trace-store.ts';
import { choose } from '../choose.ts';
import { ALIAS, type Connection } from './connection.ts';
import { compareLines, linesIn, nameIn, sessionsIn } from './listing.ts';

/** How this clone's sessions stand to a remote's. */
export interface Survey {
  /** The listing's lines that both sides have. */
  readonly alike: readonly string[];
  /** The other sessions of each side, by `stemOf`. */
  readonly ours: ReadonlyMap<string, SessionRef>;
  readonly theirs: ReadonlyMap<string, SessionRef>;
  /** The remote's refs under `refs/libra/traces` with a name that libra would not have made. */
  readonly strangers: readonly string[];
}

/** `sealed` settles once the local refs are ready to be read. */
export async function survey(connection: Connection, sealed?: Promise<void>): Promise<Survey> {
  const listLocal = async (): Promise<string> => {
    await sealed;
    return git(connection.repository, ['for-each-ref', '--format=%(objectname)%09%(refname)', TRACES]);
  };
  const [remote, local] = await Promise.all([
    connection.run(['ls-remote', '--refs', ALIAS, `${TRACES}/*`]),
    listLocal(),
  ]);
  if (remote.status !== 0) throw connection.failed('read', remote.stderr);
  const [alike, ours, theirs] = compareLines(linesIn(local), linesIn(remote.stdout.toString()));
  const strangers = theirs.map(nameIn).filter((name) => name.startsWith(`${TRACES}/`) && !sessionOfRef(name));
  return { alike, ours: sessionsIn(ours), theirs: sessionsIn(theirs), strangers };
}

/** The stems of the sessions that the ids name on one side; undefined for no ids, which means all. */
export function chosenIn(
  found: Survey,
  side: 'ours' | 'theirs',
  ids: readonly string[] = [],
  hint?: string,
): Set<string> | undefined {
  if (ids.length === 0) return undefined;
  // The start of an id is never escaped in a ref's name, as far as it is letters, digits and dashes.
  const starts = new RegExp(`/(?:${ids.map((id) => /^[\w-]*/.exec(id)?.[0]).join('|')})`);
  const likely = sessionsIn(found.alike.filter((line) => starts.test(line)));
  return new Set(choose([...likely.values(), ...found[side].values()], ids, hint).map(stemOf));
}
