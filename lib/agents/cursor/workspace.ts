import { join } from 'node:path';
import { unlessSystemError } from '../../model/errors.ts';
import { listFolder } from '../../support/files.ts';

/** Cursor's name for the folder of a workspace's transcripts. */
export function slugOf(directory: string): string {
  return directory
    .split(/[^a-zA-Z\d]+/)
    .filter(Boolean)
    .join('-');
}

/**
 * The directory that a slug stands for, which no transcript names. `my-app` and `my/app` have the same slug, so it is
 * looked for on disk, and is undefined unless exactly one fits.
 */
export function workspaceNamed(name: string): string | undefined {
  const slug = `${slugOf(name).toLowerCase()}-`;
  const found =
    process.platform === 'win32' ? directoriesIn(`${slug.charAt(0)}:\\`, slug.slice(2)) : directoriesIn('/', slug);
  return found.length === 1 ? found[0] : undefined;
}

function directoriesIn(folder: string, slug: string): string[] {
  const names = unlessSystemError(() => listFolder(folder)) ?? [];
  if (slug === '') return names.length > 0 ? [folder] : [];
  return names.flatMap((name) => {
    const start = `${slugOf(name).toLowerCase()}-`;
    return slug.startsWith(start) ? directoriesIn(join(folder, name), slug.slice(start.length)) : [];
  });
}
