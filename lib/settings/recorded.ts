/** Which repositories are recorded. Every hook asks this first, so it reads plain lines and imports next to nothing. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { localPath, optInPath } from '../git/local.ts';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import { PRIVATE_FOLDER, readText } from '../support/files.ts';
import { userHome } from '../support/home.ts';
import { isWithin } from '../support/paths.ts';
import { userPath } from './user.ts';

/** Whether a hook stands in a project's settings, or in the user's, where it fires in every folder. */
export type Scope = 'project' | 'user';

/** Ends the command of a user-wide hook, for an agent that has project hooks too. */
export const USER_WIDE_FLAG = '--user-wide';
/** In the opt-out, it stands for every agent, including those of a later libra. */
export const EVERY_AGENT = '*';

/** What a file that calls an agent's hook has in it, in any form of the command. */
export const hookMark = (provider: string): string => `libra hooks ${provider}`;

export interface HookedAgent {
  readonly name: string;
  /** The word after `libra hooks`; also accepted wherever the name is. */
  readonly provider: string;
  /** It has no project hooks, so a repository opts in to its user-wide ones. */
  readonly userWide?: boolean;
  /** The files that hold its project hooks, relative to the work tree. One is enough to show that they are there. */
  readonly projectFiles?: readonly string[];
}

/** `firedFrom` is the scope of the hook that asks, if one does: a project's hook is its own proof of being enabled. */
export function isRecorded(repository: Repository, agent: HookedAgent, env: Env, firedFrom?: Scope): boolean {
  if (hasOptedOut(repository, agent.name)) return false;
  if (firedFrom === 'project' && !agent.userWide) return true;
  return isCovered(repository, agent.name, env) || isEnabledByItself(repository, agent);
}

/** Whether a project's hooks and the user's would both record here. */
export function hasBothScopes(repository: Repository, agent: HookedAgent, env: Env): boolean {
  return !agent.userWide && globalFolders(env, agent.name) !== undefined && isEnabledByItself(repository, agent);
}

/** The agents that `disable --local` has switched off in this clone. */
export function optedOutAgents(repository: Repository): string[] {
  return linesOf(localPath(repository, 'opted-out')) ?? [];
}

export function hasOptedOut(repository: Repository, agent: string): boolean {
  return optedOutAgents(repository).some((name) => name === agent || name === EVERY_AGENT);
}

/** In milliseconds, or 0. What an agent wrote before then may have been left out on purpose. */
export function optOutChangedAt(repository: Repository): number {
  return statSync(localPath(repository, 'opted-out'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** The folders that `enable --global` named for an agent: none for every folder, and undefined if it is not enabled. */
export function globalFolders(env: Env, agent: string): string[] | undefined {
  return linesOf(userPath(env, 'global', agent));
}

/** Whether `enable --global` reaches a repository, through this work tree or through its git directory. */
export function isCovered(repository: Repository, agent: string, env: Env): boolean {
  const folders = globalFolders(env, agent);
  if (!folders || holdsHome(repository, env) || isInOptedOutClone(repository, agent)) return false;
  const { workTree, commonDir } = repository;
  return folders.length === 0 || folders.some((folder) => isWithin(workTree, folder) || isWithin(commonDir, folder));
}

/** Such a repository keeps dotfiles. It surrounds every plain folder, whose sessions are not about it. */
export function holdsHome({ workTree }: Repository, env: Env): boolean {
  const home = userHome(env);
  return isWithin(unlessSystemError(() => realpathSync.native(home)) ?? home, workTree);
}

/** A submodule's git directory is inside that of the clone around it. */
export function isInOptedOutClone(repository: Repository, agent: string): boolean {
  const outer = /^.*?[\\/]\.git(?=[\\/](?:modules|worktrees)[\\/])/.exec(repository.commonDir)?.[0];
  return outer !== undefined && hasOptedOut({ ...repository, libraDir: join(outer, PRIVATE_FOLDER) }, agent);
}

function isEnabledByItself(repository: Repository, { name, provider, userWide, projectFiles }: HookedAgent): boolean {
  if (userWide) return existsSync(optInPath(repository, name));
  return (projectFiles ?? []).some((file) => {
    const path = join(repository.workTree, file);
    // Most repositories lack the file, and an exception would cost their hooks more than this look.
    const text = (existsSync(path) && unlessSystemError(() => readText(path))) || '';
    // In the home folder, the project's file may be the user's.
    return text.includes(hookMark(provider)) && !text.includes(USER_WIDE_FLAG);
  });
}

function linesOf(path: string): string[] | undefined {
  return existsSync(path) ? readText(path)?.split(/\r?\n/).filter(Boolean) : undefined;
}
