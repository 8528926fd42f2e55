// A file's name need not be UTF-8, so snapshots hold each path as its bytes, one to a character, with `/`.

const NOT_ASCII = /[\x80-\xff]/;

export function pathBytes(path: string): Buffer {
  return Buffer.from(path, 'latin1');
}

/** The path for people and for the trace. */
export function decodePath(path: string): string {
  return NOT_ASCII.test(path) ? pathBytes(path).toString() : path;
}

export function encodePath(path: string): string {
  return Buffer.from(path).toString('latin1');
}

/** The path for `node:fs`. */
export function fsPath(root: string, path: string): string | Buffer {
  return NOT_ASCII.test(path) ? Buffer.concat([Buffer.from(`${root}/`), pathBytes(path)]) : `${root}/${path}`;
}

/** Empty for a file in the work tree's root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folders above a path, innermost first, without the work tree's root. */
export function foldersAbove(path: string): string[] {
  const folders = [];
  for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder)) folders.push(folder);
  return folders;
}

/** Tells whether a path is one of `paths`, or lies under one of those that end in `/`. */
export function coveredBy(paths: readonly string[]): (path: string) => boolean {
  const set = new Set(paths);
  return (path) => set.size > 0 && (set.has(path) || foldersAbove(path).some((folder) => set.has(`${folder}/`)));
}
