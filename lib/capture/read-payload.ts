import { fstatSync, readSync } from 'node:fs';
import { badPayload } from '../agents/payload.ts';
import { hasCode } from '../model/errors.ts';
import { MAX_NESTING, MAX_PAYLOAD_BYTES } from '../model/limits.ts';
import { isObject, nestsDeeperThan, tryParseJson } from '../support/json.ts';

const CHUNK_BYTES = 64 * 1024;

/** Reads a hook's payload from a file descriptor. Node's streams would cost a hook 3 ms to load. */
export function readPayload(fd: number): unknown {
  const text = fstatSync(fd).isCharacterDevice() ? '' : new TextDecoder().decode(readAll(fd));
  if (text.trim() === '') throw badPayload('stdin is empty');
  const payload = tryParseJson(text);
  if (payload === undefined) throw badPayload('stdin is not valid JSON');
  if (!isObject(payload)) throw badPayload('it is not a JSON object');
  if (nestsDeeperThan(payload, MAX_NESTING)) throw badPayload(`it nests deeper than ${MAX_NESTING} levels`);
  return payload;
}

function readAll(fd: number): Buffer {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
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
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
