import { COMPRESSED, type Content } from './content.ts';
import type { FileIdentity, JsonlFormat } from './format.ts';
import { readRecords } from './lines.ts';
import { unlessTooDeep } from './too-deep.ts';

const FIRST_WINDOW_BYTES = 16 * 1024;
const LARGEST_WINDOW_BYTES = 8 * 1024 * 1024;
const FURTHEST_BYTES = 128 * 1024 * 1024;

/** Tells from the records at its ends whose a file is. With `quick`, it looks only at the outermost ones. */
export function identifyFile(content: Content, format: JsonlFormat, quick = false): FileIdentity | undefined {
  let head: unknown[] = [];
  // Bookkeeping can fill either end, so the windows grow, and then the last one slides, until the format knows the file.
  for (let reach = FIRST_WINDOW_BYTES; ; reach += Math.min(7 * reach, LARGEST_WINDOW_BYTES)) {
    if (reach <= LARGEST_WINDOW_BYTES) head = recordsIn(content, format, 0, reach);
    const sample = {
      path: content.path.replace(COMPRESSED, ''),
      head,
      // Only on demand, since a compressed file must be unpacked whole to find its end.
      get tail() {
        const start = Math.max(0, content.size() - reach);
        const isWhole = start === 0 && reach <= LARGEST_WINDOW_BYTES;
        return isWhole ? head : recordsIn(content, format, start, start + LARGEST_WINDOW_BYTES);
      },
    };
    const identity = unlessTooDeep(() => format.identify(sample));
    if (identity || quick || reach >= Math.min(content.size(), FURTHEST_BYTES)) return identity;
  }
}

function recordsIn(content: Content, format: JsonlFormat, offset: number, until: number): unknown[] {
  const records: unknown[] = [];
  for (const { record, end } of readRecords(content, offset, format, 2 * FIRST_WINDOW_BYTES)) {
    if (record !== undefined) records.push(record);
    if (end >= until) break;
  }
  return records;
}
