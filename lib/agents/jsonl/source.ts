import { fstatSync } from 'node:fs';
import { LibraError, unlessSystemError } from '../../model/errors.ts';
import type { Transcript, TranscriptSource } from '../source.ts';
import { advance, openCursor, parseCursor } from './cursor.ts';
import { bytesBetween, statsOf, withFile } from './file.ts';
import type { JsonlFormat } from './format.ts';
import { readLines } from './lines.ts';
import { identifyFile } from './sample.ts';

const USUAL_NAME = /\.jsonl(?:\.zst|\.gz)?$/i;
const COMPRESSED_NAME = /\.(?:zst|gz)$/i;

/** The source for an agent that appends each session's records to a file of JSON lines. */
export function jsonlSource(format: JsonlFormat): TranscriptSource {
  return {
    reader: format.reader,
    lagMs: format.lagMs,
    keepsSessionsApart: true,
    locate: (env, roots) => format.locate(env, roots),
    isCandidate: (path) => USUAL_NAME.test(path) || isRenamedTranscript(path, format),

    versionOf(path) {
      const stats = statsOf(path);
      return stats && `${stats.size} ${stats.mtimeMs}`;
    },

    async list(path, { quick }) {
      const transcript = transcriptAt(path, format, quick);
      if (transcript) return [transcript];
      return !quick && saysNothing(path, format) ? [] : undefined;
    },

    hasChanged({ size, modifiedAt }, saved) {
      const cursor = parseCursor(saved);
      return cursor?.offset !== size || cursor.modifiedAt !== modifiedAt;
    },

    async read(request, take) {
      return withFile(request.path, (fd) => {
        const cursor = openCursor(fd, format, request);
        if (!cursor) return undefined;
        const result = advance(fd, cursor, format, request.budget, take);
        return { ...result, companions: format.companions?.(request.path) };
      });
    },
  };
}

function transcriptAt(path: string, format: JsonlFormat, quick: boolean): Transcript | undefined {
  return withFile(path, (fd) => {
    const { size, mtimeMs: modifiedAt } = fstatSync(fd);
    const identity = identifyFile(fd, path, format, quick);
    return identity && { ...identity, path, size, modifiedAt };
  });
}

function isRenamedTranscript(path: string, format: JsonlFormat): boolean {
  const isKnown = (fd: number): boolean => startOf(fd).startsWith('{"') && identifyFile(fd, path, format) !== undefined;
  return unlessSystemError(() => withFile(path, isKnown)) ?? false;
}

/** Whether a file is empty or holds only bookkeeping. Throws for one that cannot be read as lines at all. */
function saysNothing(path: string, format: JsonlFormat): boolean {
  if (COMPRESSED_NAME.test(path)) throw unreadable('it is compressed; unpack it and give the result to --path');
  const verdict = withFile(path, (fd) => {
    let hasLines = false;
    for (const { record } of readLines(fd, 0)) {
      if (!format.isBookkeeping?.(record)) return false;
      hasLines = true;
    }
    return hasLines || startOf(fd) === '';
  });
  if (verdict === undefined) throw unreadable('it is not a regular file');
  return verdict;
}

function unreadable(reason: string): LibraError {
  return new LibraError('bad-transcript', reason);
}

function startOf(fd: number): string {
  return bytesBetween(fd, 0, 64).toString().trim();
}
