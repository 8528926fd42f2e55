import { posix } from 'node:path';

const WINDOWS_ROOT = /^(?:\/?[a-z]:(?:[\\/]|$)|\\\\)/i;
const PLAIN = /^(?:\/(?!\.\.?(?:\/|$))[^/:]+)+$/;

/** One spelling for a path from any system. A backslash is a separator only in a Windows path. */
export function normalise(path: string, cwd: string): string {
  if (WINDOWS_ROOT.test(path) || WINDOWS_ROOT.test(cwd)) return posix.resolve('/', asPosix(cwd), asPosix(path));
  return PLAIN.test(path) ? path : posix.resolve('/', cwd, path);
}

function asPosix(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:\/\/\?)?\/?([a-z]:)/i, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** `path` relative to the innermost root that holds it, with `/`; empty for a root itself, undefined if none holds it. */
export function relativeToRoots(path: string, roots: readonly string[], cwd = roots[0] ?? '/'): string | undefined {
  const absolute = `${normalise(path, cwd)}/`;
  const spelling = (text: string): string => (WINDOWS_ROOT.test(absolute) ? text.toLowerCase() : text);
  let shortest: string | undefined;
  for (const root of roots) {
    const prefix = normalise(root, '/').replace(/\/?$/, '/');
    const isInside = spelling(absolute.slice(0, prefix.length)) === spelling(prefix);
    const rest = isInside ? absolute.slice(prefix.length, -1) : undefined;
    if (rest !== undefined && rest.length < (shortest?.length ?? Infinity)) shortest = rest;
  }
  return shortest;
}
