import type { Repository } from '../git/repository.ts';
import { gitFailed, tryGit, type GitOptions } from '../git/run.ts';

// A file's name need not be UTF-8, so snapshots hold each path as its bytes, one to a character, with `/`.

const NOT_ASCII = /[\x80-\xff]/;

export function bytesOf(path: string): Buffer {
  return Buffer.from(path, 'latin1');
}

/** The path for people and for the trace. */
export function textOf(path: string): string {
  return NOT_ASCII.test(path) ? bytesOf(path).toString() : path;
}

/** The path for `node:fs`. */
export function locate(root: string, path: string): string | Buffer {
  return NOT_ASCII.test(path) ? Buffer.concat([Buffer.from(`${root}/`), bytesOf(path)]) : `${root}/${path}`;
}

/** Empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folders above a path, innermost first, without the top. */
export function foldersAbove(path: string): string[] {
  const folders = [];
  for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder)) folders.push(folder);
  return folders;
}

/** Tells whether a path is one of `places`, or lies in one that ends in `/`. */
export function within(places: readonly string[]): (path: string) => boolean {
  const set = new Set(places);
  return (path) => set.size > 0 && (set.has(path) || foldersAbove(path).some((folder) => set.has(`${folder}/`)));
}

/** What a git command prints, one byte to a character. */
export async function gitBytes(repository: Repository, args: string[], options?: GitOptions): Promise<string> {
  const { status, stdout, stderr } = await tryGit(repository, args, options);
  if (status !== 0) throw gitFailed(args, stderr);
  return stdout.toString('latin1');
}

/** The fields that a git command prints with `-z`. */
export async function gitFields(repository: Repository, args: string[], options?: GitOptions): Promise<string[]> {
  return (await gitBytes(repository, args, options)).split('\0').slice(0, -1);
}
