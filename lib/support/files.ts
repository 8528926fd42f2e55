import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, unlessSystemError } from '../model/errors.ts';
import { moveFile, removeFile } from './open-files.ts';

/** Runs a file operation, and gives undefined if the file is not there. */
export function ifExists<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** A file's text, with any byte order mark, or undefined if it is not there. */
export function readText(path: string): string | undefined {
  return ifExists(() => readFileSync(path, 'utf8'));
}

export function isFolder(path: string): boolean {
  return ifExists(() => statSync(path).isDirectory()) ?? false;
}

export function listFolder(path: string): string[] {
  return ifExists(() => readdirSync(path)) ?? [];
}

/** The paths of what a folder holds. */
export function listPaths(folder: string): string[] {
  return listFolder(folder).map((name) => join(folder, name));
}

/** The paths of everything in a folder, at any depth. */
export function listTree(folder: string): string[] {
  const names = ifExists(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.map((name) => join(folder, name));
}

/** Tells whether the folder is gone. */
export function removeIfEmpty(folder: string | Buffer): boolean {
  unlessSystemError(() => rmdirSync(folder));
  return !existsSync(folder);
}

/** Milliseconds since a file was written, 0 if it is not there. One from the future is as good as old. */
export function ageOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? Math.abs(Date.now() - stats.mtimeMs) : 0;
}

export function removeOlderThan(ageMs: number, paths: readonly string[]): void {
  for (const path of paths) if (ageOf(path) > ageMs) removeFile(path);
}

/** A short name that no other process picks, without the cost of loading `node:crypto`. */
export function uniqueName(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 12)}`;
}

/** libra's own folder in the git directory. */
export const PRIVATE_FOLDER = 'libra';

/** Makes libra's own folder or one in it, and none above: the repository may have been moved or deleted meanwhile. */
export function makePrivateFolder(path: string): void {
  if (existsSync(path)) return;
  if (basename(path) !== PRIVATE_FOLDER) makePrivateFolder(dirname(path));
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
}

/** Writes one of libra's own files: readable by its owner only, and whole or not at all. */
export function writePrivate(path: string, data: string | Uint8Array): void {
  const temporary = `${path}.${uniqueName()}.tmp`;
  makePrivateFolder(dirname(path));
  try {
    writeFileSync(temporary, data, { mode: 0o600 });
    moveFile(temporary, path);
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}
