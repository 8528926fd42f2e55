import { posix } from 'node:path';

const WINDOWS_ROOT = /^(?:[a-z]:[\\/]|\\\\)/i;

/** One spelling for a path from any system. A backslash is a separator only in a Windows path. */
function normalise(path: string, cwd: string): string {
  if (!WINDOWS_ROOT.test(path) && !WINDOWS_ROOT.test(cwd)) return posix.resolve('/', cwd, path);
  const asPosix = (text: string): string =>
    text.replaceAll('\\', '/').replace(/^[a-z]:/i, (drive) => `/${drive.toLowerCase()}`);
  return posix.resolve('/', asPosix(cwd), asPosix(path));
}

/** `path` relative to the innermost root that holds it, with `/`; empty for a root itself, undefined if none holds it. */
export function relativeToRoots(path: string, roots: readonly string[], cwd = roots[0] ?? '/'): string | undefined {
  const absolute = `${normalise(path, cwd)}/`;
  let shortest: string | undefined;
  for (const root of roots) {
    const prefix = posix.join(normalise(root, '/'), '/');
    const rest = absolute.startsWith(prefix) ? absolute.slice(prefix.length, -1) : undefined;
    if (rest !== undefined && rest.length < (shortest?.length ?? Infinity)) shortest = rest;
  }
  return shortest;
}
