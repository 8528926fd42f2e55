import { MAX_LINE_BYTES } from '../../model/limits.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import type { Content } from './content.ts';
import type { JsonlFormat, Line } from './format.ts';

interface Options extends Pick<JsonlFormat, 'skippableRange'> {
  readonly chunkBytes?: number;
}

const NEWLINE = 0x0a;

export function readRecords(
  content: Content,
  offset: number,
  format: JsonlFormat,
  chunkBytes?: number,
): Iterable<Line> {
  return format.split?.(content, offset) ?? readLines(content, offset, { ...format, chunkBytes });
}

/**
 * The JSON lines of a file from `offset` on, holding no more than one of them in memory. Blank lines are passed over.
 * A last line with no newline counts only if it is whole, since the agent may still be writing it.
 */
export function* readLines(
  content: Content,
  offset: number,
  { chunkBytes, skippableRange }: Options = {},
): Generator<Line> {
  let start = offset;
  let position = offset;
  // The start of a line that goes on in the next chunk. It is dropped once the line is past the limit.
  let pieces: Buffer[] = [];
  for (const chunk of content.chunksFrom(offset, chunkBytes)) {
    for (let index = chunk.indexOf(NEWLINE); index >= 0; index = chunk.indexOf(NEWLINE, index + 1)) {
      const end = position + index + 1;
      const last = chunk.subarray(Math.max(0, start - position), index);
      const bytes =
        end - start > MAX_LINE_BYTES ? undefined : start < position ? Buffer.concat([...pieces, last]) : last;
      pieces = [];
      const record = bytes && (parseWithout(bytes, skippableRange?.(bytes)) ?? parse(bytes));
      if (record !== undefined) yield { record, end };
      else yield* damagedLine(bytes?.toString().trim(), start, end);
      start = end;
    }
    pieces.push(Buffer.from(chunk.subarray(Math.max(0, start - position))));
    position += chunk.length;
    if (position - start > MAX_LINE_BYTES) pieces = [];
  }
  const record = parse(Buffer.concat(pieces));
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
