import type { GitResult } from '../../../git/run.ts';
import { objectIdLength } from '../../../git/tree.ts';
import { SEE_IDS, sessionsNamed } from '../../../sessions/naming.ts';
import { sessionOfRef, stemOf, TRACES } from '../../../store/layout.ts';
import { refNameOfLine, type SessionRef, type TraceStore } from '../../../store/trace-store.ts';
import { ALIAS, type Connection } from './connection.ts';
import { compareLines, linesIn, sessionsIn } from './listing.ts';

/** How this clone's refs differ from a remote's. */
export interface RefComparison {
  /** The listing's lines that both sides have. */
  readonly common: readonly string[];
  /** The other sessions of each side, by `stemOf`. */
  readonly ours: ReadonlyMap<string, SessionRef>;
  readonly theirs: ReadonlyMap<string, SessionRef>;
  /** The remote's refs under `refs/libra/traces` with a name that libra would not have made. */
  readonly foreignRefs: readonly string[];
}

/** `sealed` settles once the local refs are ready to be read. */
export async function compareRefs(
  store: TraceStore,
  connection: Connection,
  sealed: Promise<void> = Promise.resolve(),
): Promise<RefComparison> {
  const [remote, local] = await Promise.all([
    connection.run(['ls-remote', '--refs', ALIAS, `${TRACES}/*`]),
    sealed.then(() => store.listing()),
  ]);
  const [common, ours, theirs] = compareLines(linesIn(local), remoteLines(connection, remote));
  const foreignRefs = theirs.map(refNameOfLine).filter((name) => name.startsWith(`${TRACES}/`) && !sessionOfRef(name));
  return { common, ours: sessionsIn(ours), theirs: sessionsIn(theirs), foreignRefs };
}

function remoteLines(connection: Connection, { status, stdout, stderr }: GitResult): string[] {
  if (status !== 0) throw connection.failed('read', stderr);
  const lines = linesIn(stdout.toString());
  // git lists a remote of either object format without complaint.
  if (lines[0] && lines[0].indexOf(' ') !== objectIdLength(connection.repository)) throw connection.otherObjectFormat();
  return lines;
}

/** The stems of the sessions that the ids name on one side; undefined for no ids, which means all. */
export function chosenIn(
  refs: RefComparison,
  side: 'ours' | 'theirs',
  ids: readonly string[] = [],
  hint = SEE_IDS,
): Set<string> | undefined {
  if (ids.length === 0) return undefined;
  // Letters, digits and dashes are not escaped in a ref's name, so most lines can be ruled out without parsing them.
  const starts = new RegExp(`/(?:${ids.map((id) => /^[\w-]*/.exec(id)?.[0]).join('|')})`);
  const likely = sessionsIn(refs.common.filter((line) => starts.test(line)));
  // The habit from git is `push origin main`.
  const hints = [hint, 'The arguments are ids of sessions. To name a remote, use --remote.'];
  return new Set(sessionsNamed([...likely.values(), ...refs[side].values()], ids, hints).map(stemOf));
}
