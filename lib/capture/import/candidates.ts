import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { TranscriptSource } from '../../agents/source.ts';
import { LibraError } from '../../model/errors.ts';

const NEVER_SEARCHED = new Set(['.git', 'node_modules']);

/** The file at `path`, or the files in that folder that any of the sources takes for a transcript. */
export function candidatesAt(path: string, sources: readonly TranscriptSource[]): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    throw new LibraError('not-found', `${path} does not exist`, {
      hint: 'Give --path a transcript, or a folder that holds some.',
    });
  }
  if (!stats.isDirectory()) return [path];
  return filesUnder(path).filter((file) => sources.some((source) => source.isCandidate(file)));
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return NEVER_SEARCHED.has(entry.name) ? [] : filesUnder(path);
  });
}
