import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LibraError } from '../model/errors.ts';
import type { Env } from '../support/environment.ts';
import { ifExists, listFolder, PRIVATE_FOLDER, readText } from '../support/files.ts';

export interface Repository {
  /** The root of this work tree; in a bare repository, the git directory. */
  readonly workTree: string;
  /** This work tree's own git directory, which holds its HEAD. */
  readonly gitDir: string;
  /** The git directory that all work trees share, which holds objects and refs. */
  readonly commonDir: string;
  /** libra's local state, under the common directory. */
  readonly libraDir: string;
  /** The environment in which `git`, run in `workTree`, means this repository. */
  readonly env: Env;
}

/** Variables that an outer git command leaves behind, and that would send ours somewhere else. */
const LOCATION_VARIABLES = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined,
  GIT_QUARANTINE_PATH: undefined,
  GIT_NAMESPACE: undefined,
};

/**
 * Finds the repository that holds `directory`, without starting git, which a hook cannot afford.
 * A `GIT_DIR` in the environment counts only if it is meant for this directory: an agent started by a git hook of
 * another repository inherits one that is not.
 */
export function findRepository(directory: string, env: Env): Repository | undefined {
  const start = ifExists(() => realpathSync.native(directory));
  if (start === undefined) return undefined;
  const found = discover(start, env);
  if (!env.GIT_DIR) return found;

  const gitDir = gitDirAt(resolve(start, env.GIT_DIR));
  const workTree = ifExists(() => realpathSync.native(resolve(start, env.GIT_WORK_TREE ?? '.')));
  if (gitDir === undefined || workTree === undefined) return found;
  const applies = env.GIT_WORK_TREE ? join(start, '/').startsWith(join(workTree, '/')) : found === undefined;
  return applies ? repositoryAt(workTree, gitDir, env, { GIT_DIR: gitDir, GIT_WORK_TREE: workTree }) : found;
}

/** The repository that a command works on. `otherwise` is a hint at what can be done without one. */
export function openRepository(directory: string, env: Env, otherwise?: string): Repository {
  const repository = findRepository(directory, env);
  if (!repository) {
    throw new LibraError('not-a-repository', `${directory} is not in a git repository`, {
      hint: ['Change to your project, or name it with -C.', otherwise ?? []].flat(),
    });
  }
  return repository;
}

/** The hash that names this repository's objects. */
export function objectFormatOf(repository: Repository): 'sha1' | 'sha256' {
  return hasExtension(repository, 'objectformat', 'sha256') ? 'sha256' : 'sha1';
}

export function usesReftable(repository: Repository): boolean {
  return hasExtension(repository, 'refstorage', 'reftable');
}

/** The user has told git to delete no object here, because another repository may borrow it. */
export function hasPreciousObjects(repository: Repository): boolean {
  return ['true', 'yes', 'on', '1'].some((value) => hasExtension(repository, 'preciousobjects', value));
}

/** The roots of this work tree, the main one and every linked one. */
export function workTreesOf({ workTree, commonDir }: Repository): string[] {
  const main = basename(commonDir) === '.git' ? [dirname(commonDir)] : [];
  const linked = listFolder(join(commonDir, 'worktrees')).flatMap((name) => {
    const folder = join(commonDir, 'worktrees', name);
    const link = readText(join(folder, 'gitdir'))?.trim();
    return link ? [dirname(resolve(folder, link))] : [];
  });
  return [...new Set([workTree, ...main, ...linked])];
}

function hasExtension({ commonDir }: Repository, name: string, value: string): boolean {
  const config = readText(join(commonDir, 'config')) ?? '';
  return config.includes(value) && new RegExp(`^[ \\t]*${name}[ \\t]*=[ \\t]*"?${value}\\b`, 'im').test(config);
}

function discover(directory: string, env: Env): Repository | undefined {
  const gitDir = gitDirAt(join(directory, '.git'));
  if (gitDir !== undefined) return repositoryAt(directory, gitDir, env);
  const isBare = ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(directory, name)));
  if (isBare && basename(directory) !== '.git') return repositoryAt(directory, directory, env);
  const parent = dirname(directory);
  return parent === directory ? undefined : discover(parent, env);
}

/** The git directory that `path` is, or that the `.git` file at `path` points to. */
function gitDirAt(path: string): string | undefined {
  if (existsSync(join(path, 'HEAD'))) return path;
  if (!ifExists(() => statSync(path, { throwIfNoEntry: false }))?.isFile()) return undefined;
  const target = resolve(dirname(path), (readText(path) ?? '').replace('gitdir:', '').trim());
  return existsSync(join(target, 'HEAD')) ? target : undefined;
}

function repositoryAt(workTree: string, gitDir: string, env: Env, location?: Env): Repository {
  const link = join(gitDir, 'commondir');
  const commonDir = existsSync(link) ? resolve(gitDir, readText(link)?.trim() ?? '') : gitDir;
  return {
    workTree,
    gitDir,
    commonDir,
    libraDir: join(commonDir, PRIVATE_FOLDER),
    // Copying the environment is slow enough to show in a hook, which seldom needs it.
    get env() {
      return { ...env, ...LOCATION_VARIABLES, ...location };
    },
  };
}
