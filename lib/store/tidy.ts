import { join } from 'node:path';
import * as v from 'valibot';
import { STAGED_PREFIX } from '../git/durable.ts';
import { removeCrashReports } from '../git/fast-import.ts';
import { clearOurPackedRefsLock, packRefs } from '../git/packed-refs.ts';
import { estimateLooseObjects, packFolder } from '../git/packs.ts';
import { looseRefs } from '../git/peek-refs.ts';
import { hasPreciousObjects, usesReftable, type Repository } from '../git/repository.ts';
import { hasCode } from '../model/errors.ts';
import { listFolder, removeOlderThan, writePrivate } from '../support/files.ts';
import { logFailure } from './failure-log.ts';
import { TRACES } from './layout.ts';
import { localPath, readLocal } from '../git/local.ts';
import { withLock } from './lock.ts';
import { hasPacksToRename, renameLegacyPacks } from './own-packs.ts';
import { joinPacks, packLooseObjects, packsToJoin } from './pack-objects.ts';
import type { TraceStore } from './trace-store.ts';

/** `git gc --auto` starts at 6,700. */
const MAX_LOOSE_OBJECTS = 1000;
const MAX_LOOSE_REFS = 100;
const LEFTOVER_AFTER_MS = 10 * 60_000;

/**
 * Keeps libra from slowing the user's git: packs our loose objects and refs once there are many, and clears what
 * killed processes left. It changes no object or ref of the user's, is cheap when nothing is due, and never throws.
 */
export async function tidy(store: TraceStore, { force = false } = {}): Promise<void> {
  const { repository } = store;
  try {
    clearLeftovers(repository);
    if (force || isDue(repository)) await withLock(localPath(repository, 'locks', 'tidy'), () => pack(store), 0);
  } catch (error) {
    // Another tidy holds the lock, or `git gc` has removed a pack that was being read. Either does the work.
    if (!hasCode(error, 'busy', 'ENOENT')) logFailure(repository, { agent: '' }, 'tidy', error);
  }
}

/** Holds the lowest estimate of loose objects since the last tidy. */
const baselinePath = (repository: Repository): string => localPath(repository, 'loose-objects');

function isDue(repository: Repository): boolean {
  // Most loose objects may be the user's, which tidying leaves, so only the growth above the baseline counts.
  const baseline = readLocal(v.number(), baselinePath(repository)) ?? 0;
  const count = estimateLooseObjects(repository);
  if (count < baseline) writePrivate(baselinePath(repository), String(count));
  return (
    count - baseline > MAX_LOOSE_OBJECTS ||
    looseRefs(repository.commonDir, TRACES).length > MAX_LOOSE_REFS ||
    packsToJoin(repository).length > 0 ||
    hasPacksToRename(repository)
  );
}

async function pack(store: TraceStore): Promise<void> {
  const { repository } = store;
  await renameLegacyPacks(repository);
  if (!usesReftable(repository) && looseRefs(repository.commonDir, TRACES).length > 0)
    await packRefs(repository, TRACES);
  if (!hasPreciousObjects(repository)) {
    await packLooseObjects(store);
    await joinPacks(repository);
  }
  // This folder has a file for each session, so it is not listed at every seal.
  clear(localPath(repository, 'progress'), isTemporary);
  writePrivate(baselinePath(repository), String(estimateLooseObjects(repository)));
}

function clearLeftovers(repository: Repository): void {
  const { commonDir, libraDir } = repository;
  clearOurPackedRefsLock(commonDir);
  removeCrashReports(repository);
  for (const folder of [commonDir, join(commonDir, 'objects'), packFolder(repository)])
    clear(folder, (name) => name.startsWith(STAGED_PREFIX));
  const local = (['journal', 'watched', 'activity', 'cache', 'packs'] as const).map((folder) =>
    localPath(repository, folder),
  );
  for (const folder of [libraDir, ...local]) clear(folder, isTemporary);
  clear(localPath(repository, 'locks'), () => true);
  for (const agent of listFolder(join(commonDir, TRACES)))
    clear(join(commonDir, TRACES, agent), (name) => name.endsWith('.lock'));
}

function clear(folder: string, isLeftover: (name: string) => boolean): void {
  const leftovers = listFolder(folder)
    .filter(isLeftover)
    .map((name) => join(folder, name));
  removeOlderThan(LEFTOVER_AFTER_MS, leftovers);
}

const isTemporary = (name: string): boolean => name.endsWith('.tmp');
