import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import type { Infer } from '../model/schema.ts';
import type { HookRun } from '../store/journal-reader.ts';
import { sessionOfStem, stemOf } from '../store/layout.ts';
import { localPath, readLocal, writeLocal } from '../git/local.ts';
import { listFolder } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import type { TranscriptRead } from './transcript/read.ts';

/** A session with no hook for this long has crashed or been left. */
export const ABANDONED_AFTER_MS = 10 * 60_000;

const WatchFile = v.object({
  /** The verb of the latest hook, and its time in milliseconds. */
  verb: v.string(),
  at: v.number(),
  /** By path, the version that has been read in full, or null. An earlier libra's file has none. */
  versions: v.optional(v.record(v.string(), v.nullable(v.string()))),
});

/** A session whose transcripts may change with no hook to say so: the agent flushes late, or has crashed. */
export interface Watched extends Infer<typeof WatchFile> {
  readonly session: SessionKey;
}

const pathOf = (repository: Repository, session: SessionKey): string =>
  localPath(repository, 'watched', stemOf(session));

/** Notes what a seal has read. `run` is the latest hook in it, if there was one. */
export function watch(
  repository: Repository,
  session: SessionKey,
  run: HookRun | undefined,
  read: TranscriptRead,
): void {
  const earlier = readWatched(repository, session);
  const latest = run ? { verb: run.verb, at: Date.parse(run.at) } : earlier;
  const versions = Object.entries(read.cursors).map(([path, cursor]) => {
    const stillRead = cursor === null || read.hasMore ? undefined : earlier?.versions?.[path];
    return [path, read.versions[path] ?? stillRead ?? null] as const;
  });
  if (!latest || versions.length === 0) return;
  writeLocal(pathOf(repository, session), { ...latest, versions: Object.fromEntries(versions) });
}

export function readWatched(repository: Repository, session: SessionKey): Infer<typeof WatchFile> | undefined {
  return readLocal(WatchFile, pathOf(repository, session));
}

export function unwatch(repository: Repository, session: SessionKey): void {
  removeFile(pathOf(repository, session));
}

export function listWatched(repository: Repository): Watched[] {
  return listFolder(localPath(repository, 'watched')).flatMap((stem) => {
    const session = sessionOfStem(stem);
    const file = session && readWatched(repository, session);
    return file ? [{ ...file, session }] : [];
  });
}

/** Whether a seal may find something new. A path that cannot be looked at is taken for unchanged. */
export async function hasChanged({ session, versions }: Watched): Promise<boolean> {
  if (!versions) return true;
  const source = await (await import('../agents/registry.ts')).sourceOf(session.agent);
  return Object.entries(versions).some(
    ([path, version]) => (unlessSystemError(() => source?.versionOf(path)) ?? version) !== version,
  );
}
