import { readSync } from 'node:fs';
import { MAX_LINE_BYTES } from '../../model/limits.ts';
import { isObject, tryParseJson } from '../../support/json.ts';

export interface Line {
  /** Undefined for a line that is torn, or longer than the limit. */
  readonly record: unknown;
  /** The offset at which the next line starts. */
  readonly end: number;
}

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/**
 * The JSON lines of a file from `offset` on, in memory that follows the longest one. Blank lines are passed over.
 * A last line with no newline counts only if it is whole, since the agent may still be writing it.
 */
export function* readLines(fd: number, offset: number, chunkBytes = CHUNK_BYTES): Generator<Line> {
  const buffer = Buffer.allocUnsafe(chunkBytes);
  let start = offset;
  let position = offset;
  for (let count; (count = readSync(fd, buffer, 0, chunkBytes, position)) > 0; position += count) {
    const chunk = buffer.subarray(0, count);
    for (let index = chunk.indexOf(NEWLINE); index >= 0; index = chunk.indexOf(NEWLINE, index + 1)) {
      const end = position + index + 1;
      const text = start >= position ? chunk.toString('utf8', start - position, index) : textBetween(fd, start, end);
      const line = text?.trim();
      if (line !== '') {
        const record = tryParseJson(line);
        const survivor = record === undefined && line !== undefined ? recordAfterTear(line) : undefined;
        if (survivor !== undefined) yield { record, end: start };
        yield { record: survivor ?? record, end };
      }
      start = end;
    }
  }
  const record = start < position ? tryParseJson(textBetween(fd, start, position)?.trimStart()) : undefined;
  if (typeof record === 'object') yield { record, end: position };
}

/** An agent that crashed in the middle of a line goes on from there, so a whole record can follow the torn one. */
function recordAfterTear(line: string): unknown {
  const opening = /^\{"\w+":/.exec(line)?.[0];
  const starts = [
    line.lastIndexOf('\0') + 1,
    ...(opening ? [line.indexOf(opening, 1), line.lastIndexOf(opening)] : []),
  ];
  return starts.map((start) => (start > 0 ? tryParseJson(line.slice(start)) : undefined)).find(isObject);
}

export function bytesBetween(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start));
}

function textBetween(fd: number, start: number, end: number): string | undefined {
  return end - start > MAX_LINE_BYTES ? undefined : bytesBetween(fd, start, end).toString();
}
