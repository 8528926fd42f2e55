import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { workTreesOf, type Repository } from '../git/repository.ts';
import { usageError } from '../model/errors.ts';
import type { SessionHandle } from './roster.ts';
import type { Sessions } from './sessions.ts';
import { ifExists } from '../support/files.ts';
import { relativeToRoots } from '../text/paths.ts';

/** A path that the user typed in `cwd`, as records spell it. The file need not exist any more. */
export function repositoryPath(repository: Repository, cwd: string, typed: string): string {
  const roots = workTreesOf(repository);
  const path =
    relativeToRoots(typed, roots, realpathSync(cwd)) ??
    relativeToRoots(ifExists(() => realpathSync(resolve(cwd, typed))) ?? typed, roots, cwd);
  if (path !== undefined) return path;
  throw usageError(`${typed} is outside this repository`, `Give --file a path under ${repository.workTree}.`);
}

/** Tells which sessions read or changed this repository-relative file, or any file in this folder. */
export async function touching(sessions: Sessions, path: string): Promise<(handle: SessionHandle) => boolean> {
  const lines = await sessions.derive({
    name: 'files-1',
    async compute(handle) {
      const events = (await sessions.tryRead(handle))?.events ?? [];
      return JSON.stringify([...new Set(events.flatMap(({ files = [] }) => files))]);
    },
  });
  const spelt = JSON.stringify(path).slice(0, -1);
  const isAtPath = (file: string): boolean => path === '' || file === path || file.startsWith(`${path}/`);
  const hasPath = (line = ''): boolean => line.includes(spelt) && (JSON.parse(line) as string[]).some(isAtPath);
  const matching = new Set(sessions.handles.filter((_, index) => hasPath(lines[index])));
  return (handle) => matching.has(handle);
}
