import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { STAGED_PREFIX } from '../git/durable.ts';
import { clearOurPackedRefsLock, looseRefs, packRefs } from '../git/packed-refs.ts';
import { estimateLooseObjects, ourPacks, unindexed } from '../git/packs.ts';
import { hasPreciousObjects, usesReftable, type Repository } from '../git/repository.ts';
import { hasCode } from '../model/errors.ts';
import { ageOf, listFolder, readText, writePrivate } from '../support/files.ts';
import { logFailure } from './failure-log.ts';
import { sessionOfRef, TRACES } from './layout.ts';
import { localPath } from './local.ts';
import { joinPacks, MAX_PACKS, packLooseObjects } from './pack-objects.ts';
import { withLock } from './lock.ts';
import type { TraceStore } from './trace-store.ts';

/** `git gc --auto` starts at 6,700. */
const MAX_LOOSE_OBJECTS = 1000;
const MAX_LOOSE_REFS = 100;
const LEFTOVER_AFTER_MS = 10 * 60_000;

/**
 * Keeps libra from slowing the user's git: packs our loose objects and refs once there are many, and clears what
 * killed processes left. It touches nothing of the user's, is cheap when nothing is due, and never throws.
 */
export async function tidy(store: TraceStore, { force = false } = {}): Promise<void> {
  const { repository } = store;
  try {
    clearLeftovers(repository);
    if (force || isDue(repository)) await withLock(localPath(repository, 'locks', 'tidy'), () => pack(store), 0);
  } catch (error) {
    // A `git gc` that takes our packs away while we read them has done the work.
    if (!hasCode(error, 'busy', 'ENOENT')) logFailure(repository, { agent: '' }, 'tidy', error);
  }
}

const markPath = (repository: Repository): string => localPath(repository, 'loose-objects');

function isDue(repository: Repository): boolean {
  // Most loose objects may be the user's, so what counts is how many have come since there were fewest.
  const fewest = Number(readText(markPath(repository))) || 0;
  const count = estimateLooseObjects(repository);
  const packs = ourPacks(repository);
  if (count < fewest) writePrivate(markPath(repository), String(count));
  return (
    count - fewest > MAX_LOOSE_OBJECTS ||
    looseRefs(repository.commonDir, TRACES).length > MAX_LOOSE_REFS ||
    (packs.length > MAX_PACKS && unindexed(repository, packs).length > MAX_PACKS)
  );
}

async function pack(store: TraceStore): Promise<void> {
  const { repository } = store;
  if (!usesReftable(repository)) await packLooseRefs(store);
  if (!hasPreciousObjects(repository)) {
    await packLooseObjects(store);
    await joinPacks(repository);
  }
  // This folder has a file for each session, so it is not listed at every seal.
  clear(localPath(repository, 'progress'), isTemporary);
  writePrivate(markPath(repository), String(estimateLooseObjects(repository)));
}

async function packLooseRefs(store: TraceStore): Promise<void> {
  const { commonDir } = store.repository;
  const refs = new Map<string, string>();
  const addIfSound = async (ref: string): Promise<void> => {
    const oid = readText(join(commonDir, ref))?.trim() ?? '';
    if (/^[0-9a-f]{40}$/.test(oid) && (await store.checker.read(oid))?.type === 'commit') refs.set(ref, oid);
  };
  const ours = looseRefs(commonDir, TRACES).filter((ref) => sessionOfRef(ref));
  await Promise.all(ours.map(addIfSound));
  if (refs.size > 0) await packRefs(commonDir, TRACES, refs);
}

function clearLeftovers(repository: Repository): void {
  const { commonDir, libraDir } = repository;
  clearOurPackedRefsLock(commonDir);
  for (const folder of [commonDir, join(commonDir, 'objects')]) clear(folder, (name) => name.startsWith(STAGED_PREFIX));
  const local = (['journal', 'watched', 'activity', 'cache'] as const).map((folder) => localPath(repository, folder));
  for (const folder of [libraDir, ...local]) clear(folder, isTemporary);
  clear(localPath(repository, 'locks'), () => true);
  for (const agent of listFolder(join(commonDir, TRACES)))
    clear(join(commonDir, TRACES, agent), (name) => name.endsWith('.lock'));
}

function clear(folder: string, isLeftover: (name: string) => boolean): void {
  for (const name of listFolder(folder).filter(isLeftover)) {
    if (ageOf(join(folder, name)) > LEFTOVER_AFTER_MS) rmSync(join(folder, name), { force: true });
  }
}

const isTemporary = (name: string): boolean => name.endsWith('.tmp');
