import { join, sep } from 'node:path';
import { listFolder } from '../support/files.ts';

/**
 * For an agent that names a folder in `parent` after the directory that each session was started in: those that may be
 * for one under or above `roots`, or else all. The agent may have had the directory in another case or Unicode form.
 */
export function projectFolders(
  parent: string,
  slugOf: (directory: string) => string,
  roots: readonly string[] | undefined,
): string[] {
  const spellings = roots?.flatMap((root) => [root.normalize('NFC'), root.normalize('NFD')]);
  const prefixes = spellings?.map((root) => `${slugOf(root).toLowerCase()}-`);
  const isNear = (slug: string): boolean =>
    prefixes?.some((own) => slug.startsWith(own) || own.startsWith(slug)) ?? true;
  return listFolder(parent)
    .filter((name) => isNear(`${name.toLowerCase()}-`))
    .map((name) => join(parent, name));
}

export function transcriptsIn(folder: string): string[] {
  return listFolder(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => folder + sep + name);
}
