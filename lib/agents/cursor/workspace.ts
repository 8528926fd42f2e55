import { join } from 'node:path';
import { unlessSystemError } from '../../model/errors.ts';
import { listFolder } from '../../support/files.ts';
import { IS_WINDOWS } from '../../support/system.ts';

const LONGEST_PATH = 1024;

/** Cursor's name for the folder of a workspace's transcripts. */
export function slugOf(directory: string): string {
  return directory
    .split(/[^a-zA-Z\d]+/)
    .filter(Boolean)
    .join('-');
}

/**
 * The directory that a slug stands for, which no transcript states. `my-app` and `my/app` have the same slug, so it is
 * looked for above the files that the session named, and else on disk, where exactly one must fit.
 */
export function workspaceNamed(name: string, files: readonly string[]): string | undefined {
  const slug = prefixOf(name);
  const above = files.flatMap(foldersAbove).find((folder) => prefixOf(folder) === slug);
  if (above !== undefined) return above;
  const found = IS_WINDOWS ? directoriesIn(`${slug.charAt(0)}:\\`, slug.slice(2)) : directoriesIn('/', slug);
  return found.length === 1 ? found[0] : undefined;
}

const prefixOf = (path: string): string => `${slugOf(path).toLowerCase()}-`;

function foldersAbove(file: string): string[] {
  return Array.from(file.slice(0, LONGEST_PATH).matchAll(/[\\/]/g), ({ index }) => file.slice(0, index));
}

function directoriesIn(folder: string, slug: string): string[] {
  const names = unlessSystemError(() => listFolder(folder)) ?? [];
  if (slug === '') return names.length > 0 ? [folder] : [];
  return names.flatMap((name) => {
    const start = prefixOf(name);
    return slug.startsWith(start) ? directoriesIn(join(folder, name), slug.slice(start.length)) : [];
  });
}
