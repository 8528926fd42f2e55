import { rmSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { localPath } from '../../store/local.ts';
import { readText, writePrivate } from '../../support/files.ts';

// The transcripts that `status` passes over: other projects', and those of older sessions that libra holds in full.
// Merely to ask the age of ten thousand files takes longer than all the rest of it. `doctor` looks at every one.

const pathOf = (repository: Repository): string => localPath(repository, 'cache', 'settled-transcripts-1');

export function readSettled(repository: Repository): ReadonlySet<string> | undefined {
  const text = readText(pathOf(repository));
  return text === undefined ? undefined : new Set(text.split('\0'));
}

/** With no `known`, `added` is the whole list. */
export function saveSettled(repository: Repository, known: ReadonlySet<string> | undefined, added: string[]): void {
  try {
    if (added.length > 0) writePrivate(pathOf(repository), [...(known ?? []), ...added].join('\0'));
    else if (!known) rmSync(pathOf(repository), { force: true });
  } catch {
    // A read-only or full disk only makes the next look slower.
  }
}
