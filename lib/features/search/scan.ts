import type { Repository } from '../../git/repository.ts';
import { NO_FETCH, tryGit } from '../../git/run.ts';
import type { Session } from '../../model/session.ts';
import type { SessionHandle } from '../../sessions/listing.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { batches } from '../../support/collections.ts';

/** A common word is found in the first few sessions, so git gets a small batch first. */
const FIRST_BATCH = 16;

/** So many commits fit on a command line of Windows. */
const LARGEST_BATCH = 400;

const GREP = [
  'grep',
  '--files-with-matches',
  '--fixed-strings',
  '--ignore-case',
  '--text',
  '--no-color',
  '--no-textconv',
];

/** Reads, in the order given, the sessions whose stored text holds one of the needles. Stop when there are enough. */
export async function* sessionsHolding(
  sessions: Sessions,
  handles: readonly SessionHandle[],
  needles: readonly string[],
): AsyncGenerator<Session> {
  const read = (handle: SessionHandle): Promise<Session | undefined> =>
    sessions.unlessUnreadable(sessions.tryRead(handle));
  for (let start = 0, size = FIRST_BATCH; start < handles.length; start += size, size = LARGEST_BATCH) {
    const likely = await grep(sessions.store.repository, handles.slice(start, start + size), needles);
    // Several at a time, so that git unpacks one session while another is parsed.
    for (const few of batches(likely, 2)) {
      for (const session of await Promise.all(few.map(read))) if (session) yield session;
    }
  }
}

/** git rules sessions out several times faster than they can be parsed. If it cannot tell, all of them stay in. */
async function grep(
  repository: Repository,
  handles: readonly SessionHandle[],
  needles: readonly string[],
): Promise<readonly SessionHandle[]> {
  const commits = handles.flatMap(({ commit }) => commit ?? []);
  if (commits.length === 0 || needles.includes('')) return handles;
  const args = [...GREP, ...needles.flatMap((needle) => ['-e', needle]), ...commits, '--'];
  const { status, stdout, stderr } = await tryGit(repository, args, { env: NO_FETCH });
  if (status > 1 || stderr !== '') return handles;
  const matching = new Set(stdout.toString().match(/^\w+(?=:)/gm));
  return handles.filter(({ commit = '', unsealed }) => unsealed ?? matching.has(commit));
}
