import { posix } from 'node:path';
import { IS_WINDOWS } from '../support/system.ts';

const WINDOWS_ROOT = /^(?:\/?[a-z]:(?:[\\/]|$)|\\\\)/i;
const PLAIN = /^(?:\/(?!\.\.?(?:\/|$))[^/:]+)+$/;
/** As Windows names it, or WSL. */
const ON_WINDOWS_DRIVE = /^\/(?:[a-z]:|mnt\/[a-z])\//;
const GIT_BASH_DRIVE = /^\/([a-z])(?=\/|$)/i;
const BEYOND_ASCII = /[^ -~]/;

/** One spelling for a path from any system. A backslash is a separator only in a Windows path. */
export function normalise(path: string, cwd: string): string {
  if (WINDOWS_ROOT.test(path) || WINDOWS_ROOT.test(cwd))
    return posix.resolve('/', asPosix(cwd), asPosix(path.replace(GIT_BASH_DRIVE, '$1:')));
  return PLAIN.test(path) ? path : posix.resolve('/', cwd, path);
}

function asPosix(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:\/\/\?)?\/?([a-z]:)/i, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** A path that `normalise` has spelt, as this machine's file system takes it. */
export function onDisk(path: string): string {
  return IS_WINDOWS ? path.replace(/^\/([a-z]:)\/?/, '$1/') : path;
}

/**
 * `path` relative to the innermost root that holds it, with `/`; empty for a root itself, undefined if none holds it.
 * The root may be spelt in another Unicode form, and in another case where the system ignores case.
 */
export function relativeToRoots(path: string, roots: readonly string[], cwd = roots[0] ?? '/'): string | undefined {
  const absolute = `${normalise(path, cwd)}/`;
  let shortest: string | undefined;
  for (const root of roots) {
    const rest = after(normalise(root, '/').replace(/\/?$/, '/'), absolute)?.slice(0, -1);
    if (rest !== undefined && rest.length < (shortest?.length ?? Infinity)) shortest = rest;
  }
  return shortest;
}

/** What follows `folder` in `path`. Both end with `/`. */
function after(folder: string, path: string): string | undefined {
  if (path.startsWith(folder)) return path.slice(folder.length);
  const ignoresCase = IS_WINDOWS || process.platform === 'darwin' || ON_WINDOWS_DRIVE.test(path);
  if (!ignoresCase && !BEYOND_ASCII.test(folder)) return undefined;
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text).normalize();
  // Two spellings of one folder may differ in length, but not in depth.
  const start = `${path.split('/', folder.split('/').length - 1).join('/')}/`;
  return fold(start) === fold(folder) ? path.slice(start.length) : undefined;
}
