import { defaultRefs } from '../../../git/default-branch.ts';
import { git, tryGit } from '../../../git/run.ts';
import { LibraError } from '../../../model/errors.ts';
import type { Commit } from '../commit-reader.ts';
import type { AttributionInputs } from '../inputs.ts';
import { findCommit, listCommits, splitRange } from '../revisions.ts';

/** The commits under review. */
export interface Range {
  /** What the whole change is compared with. Undefined if the range starts with the first commit of all. */
  readonly base?: string;
  readonly head: Commit;
  /** The oldest first, without merges. */
  readonly commits: readonly Commit[];
}

/** Far more than a branch that anyone reviews. */
const MOST_COMMITS = 1000;

/** Tried if `origin` names no default branch, and there is no main or master. */
const OTHER_MAINLINES = ['trunk', 'develop'].flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]);

const HINT = 'Give a branch, a merge or squashed commit, or a range such as main..HEAD.';

/** `name` is a range, a branch or a commit. With none, it is the branch that is checked out. */
export async function resolveRange(inputs: AttributionInputs, name: string | undefined): Promise<Range> {
  const [from, dots, to] = splitRange(name ?? '');
  const head = await findCommit(inputs, dots ? to : (name ?? 'HEAD'), HINT);
  const bases = dots ? [(await findCommit(inputs, from, HINT)).oid] : await defaultTips(inputs, head, name);
  const range = await rangeOf(inputs, head, bases);
  if (range.commits.length > 0) return range;
  if (name !== undefined && !dots) return mergedRange(inputs, head, bases);
  const what = dots ? `${name} has no commits` : 'this branch has no commits that the default branch lacks';
  throw new LibraError('not-found', what, { hint: HINT });
}

/** The commits of a branch that the default branch lacks, which may be none. */
export async function unmergedRange(inputs: AttributionInputs, head: Commit): Promise<Range> {
  return rangeOf(inputs, head, await defaultTips(inputs, head, undefined));
}

/** On the default branch itself, only `origin` can tell what is new. */
async function defaultTips(inputs: AttributionInputs, head: Commit, name: string | undefined): Promise<string[]> {
  for (const refs of [['refs/remotes/origin/HEAD', ...defaultRefs(inputs.repository)], OTHER_MAINLINES]) {
    const found = await Promise.all(refs.map((ref) => inputs.commitReader.commit(ref)));
    const tips = found.flatMap((commit) => commit?.oid ?? []);
    const others = tips.filter((oid) => oid !== head.oid);
    if (tips.length > 0) return name === undefined && others.length > 0 ? others : tips;
  }
  throw new LibraError('not-found', 'this repository has no default branch to compare with', {
    hint: `Say where the work starts, as in \`libra review BASE..${name ?? 'HEAD'}\`.`,
  });
}

/** For a commit that the default branch has: the branch that it merged or ended, or else the commit alone. */
async function mergedRange(inputs: AttributionInputs, head: Commit, tips: readonly string[]): Promise<Range> {
  const mainline = await git(inputs.repository, [
    'rev-list',
    '--first-parent',
    '--parents',
    ...tips,
    `^${head.oid}`,
    '--',
  ]);
  const merge = mainline
    .split('\n')
    .map((line) => line.split(' '))
    .find((oids) => oids.indexOf(head.oid) > 1);
  const before = merge?.[1] ?? head.parent;
  return rangeOf(inputs, head, before === undefined ? [] : [before]);
}

async function rangeOf(inputs: AttributionInputs, head: Commit, bases: readonly string[]): Promise<Range> {
  const limits = [head.oid, ...bases.map((oid) => `^${oid}`)];
  const commits = await listCommits(inputs, ['--no-merges', '--reverse', `--max-count=${MOST_COMMITS + 1}`, ...limits]);
  if (commits.length > MOST_COMMITS) {
    throw new LibraError('too-large', `the range has more than ${MOST_COMMITS} commits`, { hint: HINT });
  }
  const { stdout } = await tryGit(inputs.repository, ['merge-base', head.oid, ...bases]);
  return { base: stdout.toString().trim() || undefined, head, commits };
}
