import { batches, groupBy, mapConcurrently } from '../../support/collections.ts';
import { findWriters, type BlamedLine } from './blame.ts';
import type { CommitCall } from '../../evidence/evidence.ts';
import type { Signed } from './evidence-finder.ts';
import { gitBlame, blamedPath } from './git-blame.ts';
import type { Commit } from './commit-reader.ts';
import { matchChange } from './match/match.ts';
import { CandidateWrites } from './match/candidates.ts';
import type { FileChange } from './match/state.ts';
import type { AttributionInputs } from './inputs.ts';
import { findCommit, listCommits, splitRange } from './revisions.ts';

/** Who is behind a commit, or behind some of its lines. */
export interface Explanation {
  readonly commit: Commit;
  /** The added lines of each file. */
  readonly files: readonly Pick<FileChange, 'path' | 'oldPath' | 'lines'>[];
  /** One for each line that an agent took out. */
  readonly removers: readonly Signed[];
  /** The call with which an agent made the commit. */
  readonly committer?: Signed<CommitCall>;
  /** The lines that were asked about, as they stand now. */
  readonly excerpt?: readonly { readonly path: string; readonly line: number; readonly text: string }[];
}

/** How many commits' changes are in memory at once. */
const BATCH = 25;

/** A hook may start after the command that it reports, and git drops the fraction of a second. */
const SLACK_MS = 1500;

const HINT = 'Give a commit, a range such as main..HEAD, or FILE:LINE. For a whole file, run `libra blame FILE`.';

/** Each target is a commit, a range of commits, `FILE:LINE` or `FILE:FIRST-LAST`. The findings keep their order. */
export async function explain(
  inputs: AttributionInputs,
  cwd: string,
  targets: readonly string[],
): Promise<Explanation[]> {
  const asked = await mapConcurrently(targets, 8, async (target): Promise<(Commit | Explanation)[]> => {
    const [, file, first, last = first] = /^(.+):(\d+)(?:[-,](\d+))?$/s.exec(target) ?? [];
    if (file === undefined) return resolveCommits(inputs, target);
    const path = blamedPath(inputs.repository, cwd, file);
    const blamed = await gitBlame(inputs.repository, path, [`${first},${last}`]);
    return explainLines(path, await findWriters(inputs, path, blamed));
  });
  return explainCommits(inputs, asked.flat());
}

/** What is explained already passes through, and keeps its place. */
export async function explainCommits(
  inputs: AttributionInputs,
  items: readonly (Commit | Explanation)[],
): Promise<Explanation[]> {
  const explanations: Explanation[] = [];
  for (const batch of batches(items, BATCH)) {
    const changes = await inputs.commitReader.changes(batch.filter((item) => 'oid' in item));
    for (const item of batch) {
      explanations.push('oid' in item ? await explainCommit(inputs, item, changes.get(item.oid) ?? []) : item);
    }
  }
  return explanations;
}

/** The commits that `name` means: one, or those of a range such as `main..HEAD`. */
async function resolveCommits(inputs: AttributionInputs, name: string): Promise<Commit[]> {
  const [from, dots, to] = splitRange(name);
  if (dots === undefined) return [await findCommit(inputs, name, HINT)];
  const ends = await Promise.all([from, to].map(async (end) => (await findCommit(inputs, end, HINT)).oid));
  return listCommits(inputs, ['--no-merges', ends.join(dots)]);
}

/** Blamed lines, by commit, with the paths and numbers that they had there. */
function explainLines(path: string, blamed: readonly BlamedLine[]): Explanation[] {
  return Array.from(
    groupBy(blamed, ({ version }) => version),
    ([version, own]) => {
      const lines = own.map(({ originalLine, text, writer }) => ({
        number: originalLine,
        key: text,
        added: true,
        writer,
      }));
      const excerpt = own.map(({ line, text }) => ({ path, line, text }));
      return { commit: version, files: [{ path: version.path, lines }], removers: [], excerpt };
    },
  );
}

/** A commit is compared with its first parent. `since` is when its work began, if that is not the parent's time. */
export async function explainCommit(
  inputs: AttributionInputs,
  commit: Commit,
  changes: readonly FileChange[],
  since?: number,
): Promise<Explanation> {
  const files = changes.map(({ path, oldPath, lines }) => ({
    path,
    oldPath,
    lines: lines.filter(({ added }) => added),
  }));
  const [revision, writes] = await Promise.all([
    inputs.commitReader.revision(commit),
    inputs.evidence.writesTo(
      changes.map(({ path, oldPath = path }, index) => ({
        paths: [path, oldPath],
        keys: files[index]?.lines.map(({ key }) => key) ?? [],
      })),
    ),
  ]);
  const removers = await Promise.all(
    changes.map((change, i) =>
      matchChange(change, { ...revision, since: since ?? revision.since }, new CandidateWrites(writes[i] ?? [])),
    ),
  );
  return { commit, files, removers: removers.flatMap((find) => find()), committer: await committerOf(inputs, commit) };
}

/** Finds the call by the author's time and the subject too, because an amend, a rebase or a cherry-pick changes the id. */
async function committerOf({ evidence }: AttributionInputs, commit: Commit): Promise<Signed<CommitCall> | undefined> {
  const { oid, subject, authoredAt, committedAt } = commit;
  for (const time of new Set([authoredAt, committedAt])) {
    const calls = await evidence.commitCalls(time - SLACK_MS, time + SLACK_MS);
    const call = calls.find(({ text }) => text.includes(oid.slice(0, 7)) || (subject !== '' && text.includes(subject)));
    if (call) return call;
  }
  return undefined;
}
