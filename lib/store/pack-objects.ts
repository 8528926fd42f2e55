import { rmSync } from 'node:fs';
import { loosePath, looseObjects, objectsIn, ourPacks, removePack, unindexed, writePack } from '../git/packs.ts';
import type { Repository } from '../git/repository.ts';
import { mapConcurrently } from '../support/collections.ts';
import { walkHistory } from './history.ts';
import type { SessionRef, TraceStore } from './trace-store.ts';

/** `git gc --auto` starts at 50. */
export const MAX_PACKS = 6;

/** Moves the loose objects of every session into one new pack. The user's stay as they are. */
export async function packLooseObjects(store: TraceStore): Promise<void> {
  const { repository } = store;
  const loose = looseObjects(repository);
  const tips = (await store.refs()).filter(({ commit }) => loose.has(commit));
  // A damaged session must not keep the others loose.
  const lines = (await mapConcurrently(tips, 256, (tip) => takeLoose(store, tip, loose).catch(() => []))).flat();
  if (lines.length === 0) return;
  await writePack(repository, lines);
  // The tips go last, so that after a kill the next walk still finds what is left.
  for (const line of lines.toReversed()) rmSync(loosePath(repository, line.slice(0, 40)), { force: true });
}

/** Joins our smallest packs, and leaves any that is larger than all below it, so that no byte is copied often. */
export async function joinPacks(repository: Repository): Promise<void> {
  const packs = unindexed(repository, ourPacks(repository));
  if (packs.length <= MAX_PACKS) return;
  const bytesBelow = (index: number): number => packs.slice(0, index).reduce((sum, { bytes }) => sum + bytes, 0);
  const lastSmall = packs.findLastIndex(({ bytes }, index) => bytes <= bytesBelow(index));
  const joined = packs.slice(0, Math.max(lastSmall, packs.length - MAX_PACKS) + 1);
  const oids = await mapConcurrently(joined, 4, (pack) => objectsIn(repository, pack));
  // Each pack's deltas are kept. To look for more would unpack everything, and take as long as an import.
  const name = await writePack(repository, oids.flat(), 0);
  for (const pack of unindexed(repository, joined)) if (pack.name !== name) removePack(repository, pack);
}

/** Walks a session back as far as its commits are loose, and takes what it meets out of `loose`. */
async function takeLoose(store: TraceStore, tip: SessionRef, loose: Set<string>): Promise<string[]> {
  const lines: string[] = [];
  // git tries objects of one name as deltas of each other, and a session's trees are nearly alike.
  const take = (oid: string, name = ''): boolean => loose.delete(oid) && lines.push(`${oid} ${name}`) > 0;
  for await (const { oid, tree } of walkHistory(store, tip, { stopAt: (commit) => !loose.has(commit) })) {
    take(oid);
    if (take(tree, tip.id.replaceAll(/\W/g, ''))) for (const file of await store.tree(tip, tree)) take(file.oid);
  }
  return lines;
}
