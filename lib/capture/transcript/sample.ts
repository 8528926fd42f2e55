import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import type { TranscriptFormat, TranscriptIdentity } from '../../agents/transcript.ts';
import { hasCode } from '../../model/errors.ts';
import { ifExists } from '../../support/files.ts';
import { readLines } from './lines.ts';

const FIRST_WINDOW_BYTES = 16 * 1024;
const LARGEST_WINDOW_BYTES = 8 * 1024 * 1024;
const FURTHEST_BYTES = 128 * 1024 * 1024;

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
    let head: unknown[] = [];
    // Bookkeeping can fill either end, so the windows grow, and then the last one slides, until a format knows the file.
    for (let reach = FIRST_WINDOW_BYTES; ; reach += Math.min(7 * reach, LARGEST_WINDOW_BYTES)) {
      if (reach <= LARGEST_WINDOW_BYTES) head = recordsIn(fd, 0, reach);
      const isWhole = size <= reach && reach <= LARGEST_WINDOW_BYTES;
      const start = Math.max(0, size - reach);
      const tail = isWhole ? head : recordsIn(fd, start, start + LARGEST_WINDOW_BYTES);
      for (const format of formats) {
        const identity = format.identify({ path, head, tail });
        if (identity) return { ...identity, format };
      }
      if (reach >= Math.min(size, FURTHEST_BYTES)) return undefined;
    }
  });
}

function recordsIn(fd: number, offset: number, until: number): unknown[] {
  const records: unknown[] = [];
  for (const { record, end } of readLines(fd, offset, { chunkBytes: 2 * FIRST_WINDOW_BYTES })) {
    if (record !== undefined) records.push(record);
    if (end >= until) break;
  }
  return records;
}
