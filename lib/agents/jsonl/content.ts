import { fstatSync, readSync, type Stats } from 'node:fs';
import { shortCheck } from './check.ts';
import { bytesBetween, withFile } from './file.ts';
import { unpack } from './zstd.ts';

/** The bytes of an open transcript, unpacked if the file is compressed. Offsets count unpacked bytes. */
export interface Content {
  readonly path: string;
  /** Of the file itself, as it was opened. */
  readonly stats: Stats;
  /** For a compressed file, this unpacks all of it. */
  size(): number;
  /** A chunk may be overwritten by the next. */
  chunksFrom(offset: number, chunkBytes?: number): Iterable<Buffer>;
  /** Changes if what precedes `offset` is rewritten. */
  checkAt(offset: number): string;
}

export const COMPRESSED = /\.zst$/i;

const CHUNK_BYTES = 256 * 1024;
const CHECKED_BYTES = 256;

/** Undefined if the path is not a regular file. */
export function withContent<Result>(path: string, use: (content: Content) => Result): Result | undefined {
  return withFile(path, (fd) => use(contentOf(fd, path)));
}

function contentOf(fd: number, path: string): Content {
  const stats = fstatSync(fd);
  const { size } = stats;
  const checkAt = (offset: number): string => shortCheck(bytesBetween(fd, Math.max(0, offset - CHECKED_BYTES), offset));
  if (!COMPRESSED.test(path))
    return { path, stats, size: () => size, chunksFrom: (...from) => chunksOf(fd, ...from), checkAt };

  // A compressed file never grows, so its own end stands for every offset.
  const check = checkAt(size);
  const chunksFrom = (offset: number): Iterable<Buffer> => unpack(fd, `${path} ${size} ${check}`, offset);
  let unpackedSize: number | undefined;
  return { path, stats, size: () => (unpackedSize ??= lengthOf(chunksFrom(0))), chunksFrom, checkAt: () => check };
}

function* chunksOf(fd: number, offset: number, chunkBytes = CHUNK_BYTES): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(chunkBytes);
  for (let position = offset, count; (count = readSync(fd, buffer, 0, chunkBytes, position)) > 0; position += count) {
    yield buffer.subarray(0, count);
  }
}

function lengthOf(chunks: Iterable<Buffer>): number {
  let total = 0;
  for (const { length } of chunks) total += length;
  return total;
}
