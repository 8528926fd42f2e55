import { existsSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { findRepository, workTreesOf, type Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import { DAY_MS } from '../support/durations.ts';
import type { Env } from '../support/environment.ts';
import { ageOf, listFolder, readText, writePrivate } from '../support/files.ts';
import { removeFile } from '../support/open-files.ts';
import { userPath } from './user.ts';

// The repositories that libra has been used in: one file each, which holds the path and was written when last seen.

const DAYS_TO_FORGET = 30;

export interface KnownRepositories {
  readonly found: readonly Repository[];
  /** The paths of those that have moved or gone, each with the file that names it. */
  readonly missing: readonly { readonly path: string; readonly file: string }[];
}

/** Notes a repository that has local state. A home folder that cannot be written to is no reason to fail. */
export function rememberRepository(repository: Repository, env: Env): void {
  unlessSystemError(() => {
    if (!existsSync(repository.libraDir)) return;
    const file = userPath(env, 'repositories', identityOf(repository.commonDir));
    const path = lastingPathOf(repository);
    if (readText(file) === path) return markSeen(file);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writePrivate(file, path);
  });
}

/** Each once, in the order of their paths. One that has long been missing is given a last time, and then forgotten. */
export function knownRepositories(env: Env): KnownRepositories {
  const found = new Map<string, Repository>();
  const missing = new Map<string, string>();
  for (const name of listFolder(userPath(env, 'repositories')).filter((file) => /^\d+-\d+$/.test(file))) {
    const file = userPath(env, 'repositories', name);
    const path = readText(file) ?? '';
    const repository = unlessSystemError(() => findRepository(path, { ...env, GIT_DIR: undefined }));
    if (repository?.workTree === path) {
      found.set(path, repository);
      markSeen(file);
    } else {
      missing.set(path, file);
      if (ageOf(file) > DAYS_TO_FORGET * DAY_MS) unlessSystemError(() => removeFile(file));
    }
  }
  return {
    found: [...found.keys()].sort().flatMap((path) => found.get(path) ?? []),
    missing: Array.from(missing, ([path, file]) => ({ path, file })),
  };
}

/** A folder that is moved keeps its inode, so its new path takes the place of the old. Some inodes need all 64 bits. */
function identityOf(folder: string): string {
  const usual = statSync(folder);
  const { dev, ino } = Number.isSafeInteger(usual.ino) ? usual : statSync(folder, { bigint: true });
  return `${dev}-${ino}`;
}

/** Linked worktrees come and go, so the main one stands for them, or else their git directory. */
function lastingPathOf(repository: Repository): string {
  const { workTree, gitDir, commonDir } = repository;
  if (gitDir === commonDir) return workTree;
  return workTreesOf(repository).find((path) => path === dirname(commonDir)) ?? commonDir;
}

function markSeen(file: string): void {
  if (ageOf(file) > DAY_MS) unlessSystemError(() => utimesSync(file, new Date(), new Date()));
}
