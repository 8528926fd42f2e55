import { rmSync, statSync } from 'node:fs';
import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import type { HookRun } from '../store/journal.ts';
import { sessionOfStem, stemOf } from '../store/layout.ts';
import { localPath } from '../store/local.ts';
import { listFolder, readText, writePrivate } from '../support/files.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import type { Cursor } from './transcript/cursor.ts';

/** A session whose transcripts may grow with no hook to say so: the agent flushes late, or has crashed. */
export interface Watched {
  readonly session: SessionKey;
  /** The verb of the latest hook, and its time in milliseconds. */
  readonly verb: string;
  readonly at: number;
  /** How much of each transcript has been read. */
  readonly sizes: Readonly<Record<string, number>>;
}

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'watched', stemOf(session));

/** Notes what a seal has seen. `run` is the latest hook in it, if there was one. */
export function watch(
  repository: Repository,
  session: SessionKey,
  run: HookRun | undefined,
  cursors: Readonly<Record<string, Cursor | null>>,
): void {
  const latest = run ? { verb: run.verb, at: Date.parse(run.at) } : readWatched(repository, session);
  const sizes = Object.entries(cursors).map(([path, cursor]) => [path, cursor?.offset ?? 0] as const);
  if (!latest || sizes.length === 0) return;
  writePrivate(pathOf(repository, session), JSON.stringify({ ...latest, session, sizes: Object.fromEntries(sizes) }));
}

export function unwatch(repository: Repository, session: SessionKey): void {
  rmSync(pathOf(repository, session), { force: true });
}

export function listWatched(repository: Repository): Watched[] {
  return listFolder(localPath(repository, 'watched')).flatMap((stem) => {
    const session = sessionOfStem(stem);
    return (session && readWatched(repository, session)) ?? [];
  });
}

export function hasGrown({ sizes }: Watched): boolean {
  return Object.entries(sizes).some(([path, size]) => (sizeOf(path) ?? size) !== size);
}

/** A payload can name any path, and one that cannot be looked at must not stop every command. */
function sizeOf(path: string): number | undefined {
  try {
    return statSync(path).size;
  } catch {
    return undefined;
  }
}

function readWatched(repository: Repository, session: SessionKey): Watched | undefined {
  const watched = tryParseJson(readText(pathOf(repository, session)));
  return isObject(watched) && isObject(watched.sizes) ? ({ ...watched, session } as Watched) : undefined;
}
