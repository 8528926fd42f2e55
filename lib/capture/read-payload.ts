import { readSync } from 'node:fs';
import { badPayload } from '../agents/payload.ts';
import { hasCode } from '../model/errors.ts';
import { MAX_NESTING, MAX_PAYLOAD_BYTES } from '../model/limits.ts';
import { isObject, tryParseJson } from '../support/json.ts';
import { pause } from '../support/open-files.ts';

const CHUNK_BYTES = 64 * 1024;

/** Reads a hook's payload from a file descriptor. Node's streams would cost a hook 3 ms to load. */
export function readPayload(fd: number): unknown {
  // Trimming takes a byte order mark too.
  const text = readAll(fd).toString().trim();
  if (nestsTooDeep(text)) throw badPayload(`it nests deeper than ${MAX_NESTING} levels`);
  if (text === '') throw badPayload('stdin is empty');
  const payload = tryParseJson(text);
  if (payload === undefined) throw badPayload('stdin is not valid JSON');
  if (!isObject(payload)) throw badPayload('it is not a JSON object');
  return payload;
}

/** Asked before parsing, because parsing megabytes of brackets takes seconds and gigabytes. */
function nestsTooDeep(json: string): boolean {
  for (let index = 0, depth = 0; index < json.length; index++) {
    const sign = json[index];
    if (sign === '"') index = endOfString(json, index);
    else if (sign === ']' || sign === '}') depth--;
    else if ((sign === '[' || sign === '{') && ++depth > MAX_NESTING) return true;
  }
  return false;
}

function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}

function readAll(fd: number): Buffer {
  let buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let size = 0;
  for (let count = readSome(fd, buffer, size); count > 0; count = readSome(fd, buffer, size)) {
    size += count;
    if (size > MAX_PAYLOAD_BYTES) throw badPayload(`it is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MiB`);
    if (size === buffer.length) buffer = Buffer.concat([buffer], Math.min(size * 4, MAX_PAYLOAD_BYTES + 1));
  }
  return buffer.subarray(0, size);
}

/** An agent may hand over a non-blocking socket, which fails a read that comes before its data. */
function readSome(fd: number, buffer: Buffer, offset: number): number {
  for (;;) {
    try {
      return readSync(fd, buffer, offset, buffer.length - offset, null);
    } catch (error) {
      if (hasCode(error, 'EOF')) return 0;
      if (!hasCode(error, 'EAGAIN')) throw error;
      pause(1);
    }
  }
}
