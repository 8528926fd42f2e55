import { existsSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { findRepository, type Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import { normalise, onDisk } from '../text/paths.ts';

// Each of these takes a path as `normalise` spells it, of a file that need not exist.

/** The path with no symlink in it. */
export function realPathOf(path: string): string {
  const existing = existingPartOf(path);
  const real = normalise(unlessSystemError(() => realpathSync.native(onDisk(existing))) ?? existing, '/');
  return real === existing || existing === '/' ? path : posix.join(real, path.slice(existing.length));
}

/** The innermost repository that holds the path. */
export function repositoryHolding(path: string): Repository | undefined {
  return unlessSystemError(() => findRepository(onDisk(existingPartOf(path)), {}));
}

function existingPartOf(path: string): string {
  let part = path;
  while (part !== '/' && !existsSync(onDisk(part))) part = posix.dirname(part);
  return part;
}
