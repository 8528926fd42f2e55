import { TRACES } from '../../../store/layout.ts';
import type { SessionRef, TraceStore } from '../../../store/trace-store.ts';
import { ALIAS, type Connection } from './connection.ts';

const FLAGS = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc', '--stdin'];
const MAX_TIPS = 200;
/** What git says when the connection is sound and something that was asked for is not. */
const BAD_OBJECT =
  /fsck error|(?:index-pack|unpack-objects) failed|not our ref|unadvertised|necessary objects|corruption/;

/**
 * Fetches commits by their ids. That makes no ref, reflog or FETCH_HEAD, so whatever is not taken stays unreachable.
 * `have` are the local commits that they may build on. Gives the ones that the remote could not deliver.
 */
async function fetchCommits(
  connection: Connection,
  commits: readonly string[],
  have: readonly string[],
): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  // Left alone, git would offer every commit of the repository as a possible base.
  const tips = (have.length > MAX_TIPS ? [`${TRACES}/*`] : have).map((tip) => `--negotiation-tip=${tip}`);
  const settings = have.length === 0 ? ['-c', 'fetch.negotiationAlgorithm=noop'] : [];
  const args = [...settings, 'fetch', ...FLAGS, ...tips, ALIAS];
  const { status, stderr } = await connection.run(args, `${commits.join('\n')}\n`);
  if (status === 0) return new Set();
  if (!BAD_OBJECT.test(stderr) || /No space left|quota/i.test(stderr)) throw connection.failed('fetch from', stderr);
  if (commits.length === 1) return new Set(commits);
  // git fetches all or nothing, so the list is halved until the bad commits are found.
  const half = commits.length >> 1;
  const first = await fetchCommits(connection, commits.slice(0, half), have);
  return new Set([...first, ...(await fetchCommits(connection, commits.slice(half), have))]);
}

/** Fetches the remote's side of each pair, and gives the commits that did not arrive. */
export async function fetchTheirs(
  store: TraceStore,
  connection: Connection,
  pairs: readonly { readonly ours?: SessionRef; readonly theirs: SessionRef }[],
): Promise<Set<string>> {
  const bases = pairs.flatMap(({ ours }) => ours?.commit ?? []);
  const found = await Promise.all(bases.map((commit) => store.checker.read(commit)));
  const have = bases.filter((_, index) => found[index]?.type === 'commit');
  return fetchCommits(connection, [...new Set(pairs.map(({ theirs }) => theirs.commit))], have);
}
