import { readSync } from 'node:fs';
import { filterOf, filterSize, mayHold } from './grams.ts';
import { findHits, type Hit } from './passages.ts';
import type { Pattern } from './pattern.ts';

const MAGIC = 0x6c627261;
const WORD = 4;
const START = 2 * WORD;

/** Most files' heads and all but the largest blocks fit, so a search seldom allocates. */
const [headRoom, blockRoom] = [Buffer.allocUnsafe(256 * 1024), Buffer.allocUnsafe(256 * 1024)];
const FIRST_READ = 32 * 1024;
const MAX_HEAD = 2 ** 28;

/** A mark and the head's length; in the head, each block's length and filter; then the blocks. */
export function textFileOf(blocks: readonly Buffer[]): Buffer {
  const head = blocks.flatMap((block) => [wordOf(block.length), filterOf(block)]);
  const headLength = head.reduce((length, part) => length + part.length, START);
  return Buffer.concat([wordOf(MAGIC), wordOf(headLength), ...head, ...blocks]);
}

/** Reads only the blocks that may hold a match. Undefined if the file is damaged. */
export function searchTextFile(fd: number, pattern: Pattern): Hit[] | undefined {
  const head = readHead(fd);
  if (!head) return undefined;
  const hits: Hit[] = [];
  for (let entry = START, position = head.length; entry < head.length;) {
    const length = head.readUInt32LE(entry);
    const filter = entry + WORD;
    const size = filterSize(length);
    entry = filter + size;
    if (length === 0 || entry > head.length) return undefined;
    if (mayHold(head, filter, size, pattern.grams)) {
      const block = readExactly(fd, position, length, blockRoom);
      const found = block && findHits(block, pattern);
      if (!found) return undefined;
      hits.push(...found);
    }
    position += length;
  }
  return hits;
}

function readHead(fd: number): Buffer | undefined {
  const count = readSync(fd, headRoom, 0, FIRST_READ, 0);
  const length = headRoom.readUInt32LE(WORD);
  if (count < START || headRoom.readUInt32LE(0) !== MAGIC || length < START || length > MAX_HEAD) return undefined;
  if (length > headRoom.length) return readExactly(fd, 0, length, headRoom);
  const isWhole = length <= count || readExactly(fd, count, length - count, headRoom.subarray(count));
  return isWhole ? headRoom.subarray(0, length) : undefined;
}

function readExactly(fd: number, position: number, length: number, room: Buffer): Buffer | undefined {
  const bytes = length <= room.length ? room.subarray(0, length) : Buffer.allocUnsafe(length);
  return readSync(fd, bytes, 0, length, position) === length ? bytes : undefined;
}

function wordOf(value: number): Buffer {
  const word = Buffer.allocUnsafe(WORD);
  word.writeUInt32LE(value);
  return word;
}
