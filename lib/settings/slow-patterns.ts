import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { unlessSystemError } from '../model/errors.ts';
import { localPath, readLocal, writeLocal } from '../git/local.ts';

/** The patterns that have ever run out of time in this clone. */
export function slowPatterns(repository: Repository): string[] {
  return readLocal(v.array(v.string()), localPath(repository, 'slow-patterns.json')) ?? [];
}

export function noteSlowPattern(repository: Repository, pattern: string): void {
  const noted = slowPatterns(repository);
  if (noted.includes(pattern)) return;
  unlessSystemError(() => writeLocal(localPath(repository, 'slow-patterns.json'), [...noted, pattern]));
}
