import { rmSync } from 'node:fs';
import { loosePath, looseObjects, objectsIn, ourPacks, removePack, unindexed, writePack } from '../git/packs.ts';
import type { Repository } from '../git/repository.ts';
import { parseCommit, parseTree } from '../git/tree.ts';
import { mapConcurrently } from '../support/collections.ts';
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
async function takeLoose(store: TraceStore, { id, commit }: SessionRef, loose: Set<string>): Promise<string[]> {
  const lines: string[] = [];
  // git tries objects of one name as deltas of each other, and a session's trees are nearly alike.
  const take = (oid: string, name = ''): boolean => loose.delete(oid) && lines.push(`${oid} ${name}`) > 0;
  const contentOf = async (oid: string): Promise<Buffer> => {
    const object = await store.objects.read(oid);
    if (!object) throw new Error(`object ${oid} is unreadable`);
    return object.content;
  };
  const commits = [commit];
  for (const oid of commits) {
    if (!take(oid)) continue;
    const { tree, parents } = parseCommit(await contentOf(oid));
    commits.push(...parents);
    if (!take(tree, id.replaceAll(/\W/g, ''))) continue;
    for (const entry of parseTree(await contentOf(tree))) take(entry.oid);
  }
  return lines;
}
