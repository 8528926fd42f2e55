/** The folders under which user-wide hooks record. No folder at all stands for every folder. */
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { agents } from '../agents/registry.ts';
import { resolveLinks } from '../hookfile/plan.ts';
import { usageError } from '../model/errors.ts';
import { globalFolders } from '../settings/recorded.ts';
import type { Env } from '../support/environment.ts';
import { isFolder } from '../support/files.ts';
import { isWithin } from '../support/paths.ts';

/** Spelled as a hook spells a repository: with no link in it. */
export function folderNamed(typed: string, cwd: string): string {
  const path = resolve(cwd, typed);
  if (!typed || !isFolder(path)) {
    throw usageError(`"${typed}" is not a folder`, 'Name a folder that holds your repositories, or none for all.');
  }
  const folder = realpathSync.native(path);
  if (/[\r\n]/.test(folder)) throw usageError(`"${typed}" has a line break in its path`, 'Name a folder above it.');
  return folder;
}

/** Naming none never widens what is recorded: the agent keeps its folders, or takes those of the other agents. */
export function foldersAfterAdding(env: Env, agent: string, added: readonly string[]): string[] {
  const own = globalFolders(env, agent);
  if (added.length > 0) return outermost([...(own ?? []), ...added]);
  const others = agents.map(({ name }) => globalFolders(env, name)).filter((folders) => folders !== undefined);
  return own ?? outermost(others.flat());
}

/** Undefined if nothing is left to record. A folder that is gone can still be named. */
export function foldersAfterRemoving(env: Env, agent: string, removed: readonly string[]): string[] | undefined {
  const own = globalFolders(env, agent);
  if (removed.length === 0) return undefined;
  const rest = own?.filter((folder) => !removed.some((outer) => isWithin(folder, outer)));
  return rest?.length === 0 && own?.length !== 0 ? undefined : rest;
}

/** A folder to stop recording under, which must hold one that `enable --global` named. */
export function recordedFolderNamed(typed: string, cwd: string, recorded: readonly string[]): string {
  const folder = resolveLinks(resolve(cwd, typed));
  if (recorded.some((one) => isWithin(one, folder))) return folder;
  throw usageError(
    `"${typed}" is not a folder that \`enable --global\` was given`,
    '`libra list` shows those. To leave out one clone, run `libra disable --local` in it.',
  );
}

function outermost(folders: readonly string[]): string[] {
  return folders.reduce<string[]>(
    (kept, folder) =>
      kept.some((outer) => isWithin(folder, outer)) ? kept : [...kept.filter((one) => !isWithin(one, folder)), folder],
    [],
  );
}
