import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import type { TranscriptFormat, TranscriptIdentity } from '../../agents/transcript.ts';
import { hasCode } from '../../model/errors.ts';
import { ifExists } from '../../support/files.ts';
import { readLines } from './lines.ts';

const FIRST_WINDOW_BYTES = 16 * 1024;
const LARGEST_WINDOW_BYTES = 64 * 1024 * 1024;

/** Runs `use` on an open transcript; undefined if the path is not a regular file, which might block or never end. */
export function withTranscript<Result>(path: string, use: (fd: number) => Result): Result | undefined {
  const fd = ifExists(() => (isFile(path) ? openSync(path, 'r') : undefined));
  if (fd === undefined) return undefined;
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** A payload may name a path that no file can have. */
function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch (error) {
    if (hasCode(error, 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE')) return false;
    throw error;
  }
}

/** Tells from the records at its ends which of these formats a file has, and whose it is. */
export function identifyTranscript<Format extends TranscriptFormat>(
  path: string,
  formats: readonly Format[],
): (TranscriptIdentity & { format: Format }) | undefined {
  return withTranscript(path, (fd) => {
    const { size } = fstatSync(fd);
    // Bookkeeping can fill either end, so the window grows until a format knows the file.
    for (let window = FIRST_WINDOW_BYTES; ; window *= 8) {
      const head = recordsIn(fd, 0, window);
      const tail = size <= window ? head : recordsIn(fd, size - window, Infinity);
      const isLast = window >= Math.min(size, LARGEST_WINDOW_BYTES);
      for (const format of formats) {
        const identity = format.identify({ path, head, tail });
        if (identity) return { ...identity, format };
      }
      if (isLast) return undefined;
    }
  });
}

function recordsIn(fd: number, offset: number, until: number): unknown[] {
  const records: unknown[] = [];
  for (const { record, end } of readLines(fd, offset, 2 * FIRST_WINDOW_BYTES)) {
    if (record !== undefined) records.push(record);
    if (end >= until) break;
  }
  return records;
}
