import { existsSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { cached } from '../../support/collections.ts';
import { normalise, relativeToRoots } from '../../text/paths.ts';

/** Where people and agents keep linked worktrees inside the main one: `.worktrees`, or `worktrees` in a hidden folder. */
const WORKTREE_FOLDER = /\/\.(?:[\w-]+\/)?worktrees(?=\/)/;
/** A worktree is often named like its branch: `dev/fix/login`. */
const LONGEST_NAME = 3;

/**
 * Works out where the work tree was for a transcript that was recorded on another machine, or in a worktree that is
 * gone. The transcript says only where the session ran, so the files of the work tree at hand are the evidence.
 */
export class RecordedRoots {
  readonly #workTree: string;
  readonly #roots: string[];
  readonly #exists = new Map<string, boolean>();
  readonly #above = new Map<string, string[]>();
  /** Where the session was started, if that was outside every known root. */
  readonly #foreignStart: string | undefined;
  /** The work trees that certainly are this repository's. */
  readonly #known: readonly string[];

  constructor(workTree: string, known: readonly string[], start: string | undefined) {
    this.#workTree = workTree;
    this.#known = known;
    this.#roots = [...known];
    const isForeign = start !== undefined && relativeToRoots(start, known) === undefined;
    this.#foreignStart = isForeign ? normalise(start, '/') : undefined;
  }

  /** The roots that these paths, named by one tool call in `cwd`, are relative to. */
  of(named: readonly string[], cwd = this.#foreignStart ?? this.#known[0] ?? '/'): readonly string[] {
    const paths = named.map((path) => normalise(path, cwd));
    const roots = [...this.#roots];
    const add = (candidates: readonly string[], path: string, needsProof = false): void => {
      const { root, isProven } = this.#best(candidates, path);
      const isSettled = isProven || (candidates.length === 1 && !needsProof);
      if (isSettled && !this.#roots.includes(root)) this.#roots.push(root);
      if (isProven || !needsProof) roots.push(root);
    };
    for (const path of paths) {
      const isPlaced = (): boolean => relativeToRoots(path, roots) !== undefined;
      if (this.#foreignStart !== undefined) {
        const main = mainOf(this.#foreignStart);
        // Some tools keep their worktrees in the home folder, so the folder above them need not be the main one.
        const isInWorktree = main !== this.#foreignStart && WORKTREE_FOLDER.test(path);
        if (!isPlaced()) add(this.#rootsAbove(main), path, main !== this.#foreignStart && !isInWorktree);
        // The session may have gone on in another clone, or only have looked at another project.
        if (!isPlaced()) add(this.#rootsAbove(mainOf(normalise(cwd, '/'))), path, true);
      }
      const inside = relativeToRoots(path, roots);
      if (inside !== undefined && WORKTREE_FOLDER.test(`/${inside}`)) {
        const worktrees = this.#worktreesAbove(path, normalise(cwd, '/'));
        if (worktrees.length > 0) add(worktrees, path);
      }
    }
    return roots;
  }

  /** The folders that `directory` could be a subdirectory of, the outermost first, and itself. */
  #rootsAbove(directory: string): string[] {
    const known = this.#above.get(directory);
    if (known) return known;
    const above = ancestorsOf(directory).filter((root) => this.#has(root, directory));
    const isNamesake = (root: string): number => Number(posix.basename(root) === basename(this.#workTree));
    const roots = [...above, directory].sort((a, b) => isNamesake(b) - isNamesake(a));
    this.#above.set(directory, roots);
    return roots;
  }

  /** The folders that could be the worktree of `path`. It is no deeper than where the session ran. */
  #worktreesAbove(path: string, cwd: string): string[] {
    const { index = 0, 0: name = '' } = WORKTREE_FOLDER.exec(path) ?? {};
    const folders = ancestorsOf(`${path}/`).filter(({ length }) => length > index + name.length);
    const ranIn = [this.#foreignStart, cwd].find((directory) => directory !== undefined && folders.includes(directory));
    if (ranIn === undefined) return folders.slice(0, Math.min(LONGEST_NAME, Math.max(1, folders.length - 1)));
    return this.#rootsAbove(ranIn).filter((root) => folders.includes(root));
  }

  /** The first candidate under which `path` is a file here, or else is in a folder here, or else the first of all. */
  #best(candidates: readonly string[], path: string): { root: string; isProven: boolean } {
    const holders = candidates.filter((root) => this.#has(root, path));
    const folder = posix.dirname(path);
    const hasFolder = (root: string, index: number): boolean =>
      (index === 0 && root === folder) || this.#has(root, folder);
    const root = holders[0] ?? candidates.find(hasFolder) ?? candidates[0];
    return { root: root ?? '/', isProven: holders.length === 1 };
  }

  #has(root: string, path: string): boolean {
    const rest = relativeToRoots(path, [root]);
    return rest ? cached(this.#exists, rest, () => existsSync(join(this.#workTree, rest))) : false;
  }
}

/** The main work tree, for a directory in a worktree that is inside it. */
function mainOf(directory: string): string {
  return directory.slice(0, WORKTREE_FOLDER.exec(directory)?.index) || '/';
}

/** The outermost first. */
function ancestorsOf(path: string): string[] {
  return Array.from(path.slice(0, 4096).matchAll(/\//g), ({ index }) => path.slice(0, index) || '/');
}
