import { fstatSync } from 'node:fs';
import type { FileIdentity, JsonlFormat } from './format.ts';
import { readLines } from './lines.ts';
import { unlessTooDeep } from './too-deep.ts';

const FIRST_WINDOW_BYTES = 16 * 1024;
const LARGEST_WINDOW_BYTES = 8 * 1024 * 1024;
const FURTHEST_BYTES = 128 * 1024 * 1024;

/** Tells from the records at its ends whose a file is. With `quick`, it looks only at the outermost ones. */
export function identifyFile(fd: number, path: string, format: JsonlFormat, quick = false): FileIdentity | undefined {
  const { size } = fstatSync(fd);
  let head: unknown[] = [];
  // Bookkeeping can fill either end, so the windows grow, and then the last one slides, until the format knows the file.
  for (let reach = FIRST_WINDOW_BYTES; ; reach += Math.min(7 * reach, LARGEST_WINDOW_BYTES)) {
    if (reach <= LARGEST_WINDOW_BYTES) head = recordsIn(fd, format, 0, reach);
    const isWhole = size <= reach && reach <= LARGEST_WINDOW_BYTES;
    const start = Math.max(0, size - reach);
    const tail = isWhole ? head : recordsIn(fd, format, start, start + LARGEST_WINDOW_BYTES);
    const identity = unlessTooDeep(() => format.identify({ path, head, tail }));
    if (identity || quick || reach >= Math.min(size, FURTHEST_BYTES)) return identity;
  }
}

function recordsIn(fd: number, format: JsonlFormat, offset: number, until: number): unknown[] {
  const records: unknown[] = [];
  for (const { record, end } of readLines(fd, offset, { ...format, chunkBytes: 2 * FIRST_WINDOW_BYTES })) {
    if (record !== undefined) records.push(record);
    if (end >= until) break;
  }
  return records;
}
