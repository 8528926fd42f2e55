import { batches } from '../../support/collections.ts';
import type { Signed } from './evidence-finder.ts';
import { workTreeLines, type GitBlameLine, type Version } from './git-blame.ts';
import { isNullId } from './history.ts';
import { keyOf } from '../../evidence/keys.ts';
import { matchChange } from './match/match.ts';
import { Pool } from './match/pool.ts';
import type { FileChange } from './match/state.ts';
import type { Sources } from './sources.ts';

export interface BlamedLine extends GitBlameLine {
  readonly writer?: Signed;
}

/** How many versions of a file are in memory at once. */
const BATCH = 100;

/** Adds to git's blame of `path` the write behind each line, by matching each commit's change to the file. */
export async function findWriters(
  sources: Sources,
  path: string,
  blamed: readonly GitBlameLine[],
): Promise<BlamedLine[]> {
  const { evidence, history, repository } = sources;
  const versions = [...new Set(blamed.map(({ version }) => version))];
  const paths = [...new Set(versions.flatMap((version) => [version.path, version.oldPath ?? version.path]))];
  const committed = versions.filter(({ oid, committedAt }) => !isNullId(oid) && committedAt + 1000 > evidence.since);
  const [first = [], ...later] = batches(committed, BATCH);
  // The whole file leads to the sessions, so that a line has the same answer in any range.
  const keys = (workTreeLines(repository, path) ?? blamed.map(({ text }) => text)).map(keyOf);
  const [firstChanges, pool] = await Promise.all([
    history.changes(first, paths),
    evidence.writesTo([{ paths, keys }]).then(([writes = []]) => new Pool(writes)),
  ]);
  if (pool.writes.length === 0) return [...blamed];

  const writers = new Map<Version, Map<number, Signed | undefined>>();
  const match = async (version: Version, change: FileChange | undefined): Promise<void> => {
    if (!change) return;
    await matchChange(change, await history.revision(version), pool);
    writers.set(
      version,
      new Map(change.lines.filter(({ writer }) => writer).map(({ number, writer }) => [number, writer])),
    );
  };
  const uncommitted = versions.find(({ oid }) => isNullId(oid));
  if (uncommitted) await match(uncommitted, await uncommittedChange(sources, uncommitted, keys));
  for (const batch of [first, ...later]) {
    const changes = batch === first ? firstChanges : await history.changes(batch, paths);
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
  { history }: Sources,
  version: Version,
  keys: readonly string[],
): Promise<FileChange | undefined> {
  const { path, oldPath } = version;
  if (oldPath !== undefined) return changeTo(version, await history.uncommitted([path, oldPath]));
  return {
    path,
    lines: keys.map((key, index) => ({ number: index + 1, key, added: true })),
    keeps: () => false,
    removed: [],
  };
}

function changeTo({ path }: Version, changes: readonly FileChange[] = []): FileChange | undefined {
  return changes.find((change) => change.path === path);
}
