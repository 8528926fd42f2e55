import { statSync } from 'node:fs';
import {
  loosePath,
  looseObjects,
  objectsIn,
  outsideMultiPackIndex,
  packPath,
  writePack,
  type PackEntry,
} from '../git/packs.ts';
import type { Repository } from '../git/repository.ts';
import { mapConcurrently } from '../support/collections.ts';
import { removeFile } from '../support/open-files.ts';
import { asDamage, Damage } from './damage.ts';
import { walkHistory } from './history.ts';
import { ownPacks, recordOwnPack, removeOwnPack } from './own-packs.ts';
import type { SessionRef, TraceStore } from './trace-store.ts';

/** `git gc --auto` starts at 50. */
const MAX_PACKS = 6;
const DELTA_WINDOW = 4;

/** Moves the loose objects of every session into one new pack. The user's stay as they are. */
export async function packLooseObjects(store: TraceStore): Promise<void> {
  const { repository } = store;
  const loose = looseObjects(repository);
  const tips = (await store.refs()).filter(({ commit }) => loose.has(commit));
  const walks = await mapConcurrently(tips, 256, (tip) => takeLoose(store, tip, loose).catch(asDamage));
  // A damaged session must not keep the others loose.
  const entries = walks.flatMap((walk) => (walk instanceof Damage ? [] : walk));
  if (entries.length === 0) return;
  recordOwnPack(repository, await writePack(repository, entries, DELTA_WINDOW));
  // The tips go last, so that after a kill the next walk still finds what is left.
  for (const { oid } of entries.toReversed()) removeFile(loosePath(repository, oid));
}

/** Our packs that may be joined, if there are too many; else none. */
export function packsToJoin(repository: Repository): string[] {
  const own = ownPacks(repository);
  // A multi-pack index can be large, so it is read only when it could change the answer.
  const joinable = own.length > MAX_PACKS ? outsideMultiPackIndex(repository, own) : [];
  return joinable.length > MAX_PACKS ? joinable : [];
}

/** Joins our smallest packs. A pack larger than all the smaller ones together stays, so no byte is copied often. */
export async function joinPacks(repository: Repository): Promise<void> {
  const packs = packsToJoin(repository)
    .map((name) => ({ name, bytes: statSync(packPath(repository, name, '.pack')).size }))
    .sort((a, b) => a.bytes - b.bytes);
  if (packs.length === 0) return;
  const bytesBelow = (index: number): number => packs.slice(0, index).reduce((sum, { bytes }) => sum + bytes, 0);
  const lastSmall = packs.findLastIndex(({ bytes }, index) => bytes <= bytesBelow(index));
  const small = packs.slice(0, Math.max(lastSmall, packs.length - MAX_PACKS) + 1).map(({ name }) => name);
  const entries = small.flatMap((pack) => objectsIn(repository, pack)).map((oid) => ({ oid }));
  // Each pack's deltas are kept. A search for more would inflate everything, and take as long as an import.
  const joined = await writePack(repository, entries, 0);
  recordOwnPack(repository, joined);
  for (const pack of outsideMultiPackIndex(repository, small)) if (pack !== joined) removeOwnPack(repository, pack);
}

/** Walks a session back as far as its commits are loose, and moves the objects that it meets out of `loose`. */
async function takeLoose(store: TraceStore, session: SessionRef, loose: Set<string>): Promise<PackEntry[]> {
  const entries: PackEntry[] = [];
  const take = (oid: string, group?: string): boolean => loose.delete(oid) && entries.push({ oid, group }) > 0;
  for await (const { oid, tree } of walkHistory(store, session, { stopAt: (commit) => !loose.has(commit) })) {
    take(oid);
    // A session's trees are nearly alike, so they make good deltas of each other.
    if (!take(tree, session.id.replaceAll(/\W/g, ''))) continue;
    for (const entry of await store.tree(session, tree)) take(entry.oid);
  }
  return entries;
}
