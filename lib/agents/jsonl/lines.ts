import { readSync } from 'node:fs';
import { MAX_LINE_BYTES } from '../../model/limits.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import { bytesBetween } from './file.ts';
import type { JsonlFormat } from './format.ts';

export interface Line {
  /** Undefined for a line that is torn, or longer than the limit. */
  readonly record: unknown;
  /** The offset at which the next line starts. */
  readonly end: number;
}

interface Options extends Pick<JsonlFormat, 'skippableRange'> {
  readonly chunkBytes?: number;
}

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/**
 * The JSON lines of a file from `offset` on, holding no more than one of them in memory. Blank lines are passed over.
 * A last line with no newline counts only if it is whole, since the agent may still be writing it.
 */
export function* readLines(
  fd: number,
  offset: number,
  { chunkBytes = CHUNK_BYTES, skippableRange }: Options = {},
): Generator<Line> {
  const buffer = Buffer.allocUnsafe(chunkBytes);
  let start = offset;
  let position = offset;
  for (let count; (count = readSync(fd, buffer, 0, chunkBytes, position)) > 0; position += count) {
    const chunk = buffer.subarray(0, count);
    for (let index = chunk.indexOf(NEWLINE); index >= 0; index = chunk.indexOf(NEWLINE, index + 1)) {
      const end = position + index + 1;
      const bytes = start >= position ? chunk.subarray(start - position, index) : lineBetween(fd, start, end);
      const record = bytes && (parseWithout(bytes, skippableRange?.(bytes)) ?? parse(bytes));
      if (record !== undefined) yield { record, end };
      else yield* damagedLine(bytes?.toString().trim(), start, end);
      start = end;
    }
  }
  const rest = start < position ? lineBetween(fd, start, position) : undefined;
  const record = rest && parse(rest);
  if (typeof record === 'object') yield { record, end: position };
}

function parse(line: Buffer): unknown {
  const text = line.toString().trim();
  return text === '' ? undefined : tryParseJson(text);
}

function parseWithout(line: Buffer, cut: readonly [number, number] | undefined): unknown {
  return cut && parse(Buffer.concat([line.subarray(0, cut[0]), line.subarray(cut[1])]));
}

function* damagedLine(line: string | undefined, start: number, end: number): Generator<Line> {
  if (line === '') return;
  const survivor = line === undefined ? undefined : recordAfterTear(line);
  if (survivor !== undefined) yield { record: undefined, end: start };
  yield { record: survivor, end };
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

function lineBetween(fd: number, start: number, end: number): Buffer | undefined {
  return end - start > MAX_LINE_BYTES ? undefined : bytesBetween(fd, start, end);
}
