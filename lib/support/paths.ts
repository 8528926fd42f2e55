import { isAbsolute, relative, sep } from 'node:path';

// For this machine's own paths. lib/text/paths.ts is for those in a record, which may come from any system.

/** Whether `path` is `folder` or is under it. It goes by the names, and follows no link. */
export function isWithin(path: string, folder: string): boolean {
  const rest = relative(folder, path);
  return !isAbsolute(rest) && rest.split(sep)[0] !== '..';
}

/** Puts `home` in the place of a leading `~`. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home);
}
