import { batches } from '../../support/collections.ts';
import type { Signed } from './evidence-finder.ts';
import { workTreeLines, type GitBlameLine, type FileVersion } from './git-blame.ts';
import { isNullId } from './commit-reader.ts';
import { keyOf } from '../../evidence/keys.ts';
import { matchChange } from './match/match.ts';
import { CandidateWrites } from './match/candidates.ts';
import type { FileChange } from './match/state.ts';
import type { AttributionInputs } from './inputs.ts';

export interface BlamedLine extends GitBlameLine {
  readonly writer?: Signed;
}

/** How many versions of a file are in memory at once. */
const BATCH = 100;

/** Adds to git's blame of `path` the write behind each line, by matching each commit's change to the file. */
export async function findWriters(
  inputs: AttributionInputs,
  path: string,
  blamed: readonly GitBlameLine[],
): Promise<BlamedLine[]> {
  const { evidence, commitReader, repository } = inputs;
  const versions = [...new Set(blamed.map(({ version }) => version))];
  const paths = [...new Set(versions.flatMap((version) => [version.path, version.oldPath ?? version.path]))];
  const committed = versions.filter(({ oid, committedAt }) => !isNullId(oid) && committedAt + 1000 > evidence.since);
  const [first = [], ...later] = batches(committed, BATCH);
  // Writes are looked up by the whole file, not by the range that was asked for, so a line's answer is the same in any range.
  const keys = (workTreeLines(repository, path) ?? blamed.map(({ text }) => text)).map(keyOf);
  const [firstChanges, candidates] = await Promise.all([
    commitReader.changes(first, paths),
    evidence.writesTo([{ paths, keys }]).then(([writes = []]) => new CandidateWrites(writes)),
  ]);
  if (candidates.writes.length === 0) return [...blamed];

  const writers = new Map<FileVersion, Map<number, Signed | undefined>>();
  const match = async (version: FileVersion, change: FileChange | undefined): Promise<void> => {
    if (!change) return;
    await matchChange(change, await commitReader.revision(version), candidates);
    writers.set(
      version,
      new Map(change.lines.filter(({ writer }) => writer).map(({ number, writer }) => [number, writer])),
    );
  };
  const uncommitted = versions.find(({ oid }) => isNullId(oid));
  if (uncommitted) await match(uncommitted, await uncommittedChange(inputs, uncommitted, keys));
  for (const batch of [first, ...later]) {
    const changes = batch === first ? firstChanges : await commitReader.changes(batch, paths);
    await Promise.all(batch.map((version) => match(version, changeTo(version, changes.get(version.oid)))));
  }
  return blamed.map(({ line, text, version, originalLine }) => ({
    line,
    text,
    version,
    originalLine,
    writer: writers.get(version)?.get(originalLine),
  }));
}

async function uncommittedChange(
  { commitReader }: AttributionInputs,
  version: FileVersion,
  keys: readonly string[],
): Promise<FileChange | undefined> {
  const { path, oldPath } = version;
  if (oldPath !== undefined) return changeTo(version, await commitReader.uncommitted([path, oldPath]));
  return {
    path,
    lines: keys.map((key, index) => ({ number: index + 1, key, added: true })),
    keeps: () => false,
    removed: [],
  };
}

function changeTo({ path }: FileVersion, changes: readonly FileChange[] = []): FileChange | undefined {
  return changes.find((change) => change.path === path);
}
