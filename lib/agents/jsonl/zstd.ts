import { Decompress } from 'fzstd';
import { isObject } from '../../support/json.ts';
import { bytesBetween, unreadable } from './file.ts';

/** Four bytes can unpack to 128 KiB, so this many give 32 MiB at most. */
const SLICE_BYTES = 1024;
/** A file says how much of its past it refers to. The `zstd` command refuses more than this, too. */
const MAX_WINDOW_BYTES = 128 * 1024 * 1024;

/** How far the unpacking of one file has come. */
class Unpacking {
  /** The offset of the first of `blocks`. */
  offset = 0;
  readonly blocks: Buffer[] = [];
  #packedOffset = 0;
  #hasEnded = false;
  readonly #decoder: Decompress = new Decompress((block) => {
    // The library has no limit of its own, but has not touched the window before it gives the first block.
    const frame: unknown = Reflect.get(this.#decoder, 's');
    if (isObject(frame) && Number(frame.e) > MAX_WINDOW_BYTES) throw unreadable('it needs over 128 MiB to unpack');
    this.blocks.push(Buffer.from(block.buffer, block.byteOffset, block.length));
  });

  /** The first of `blocks`, unpacked now if there is none; undefined at the end. */
  peek(fd: number): Buffer | undefined {
    while (this.blocks.length === 0 && !this.#hasEnded) {
      const slice = bytesBetween(fd, this.#packedOffset, this.#packedOffset + SLICE_BYTES);
      this.#packedOffset += slice.length;
      this.#hasEnded = slice.length < SLICE_BYTES;
      this.#push(slice);
    }
    return this.blocks[0];
  }

  #push(slice: Buffer): void {
    try {
      this.#decoder.push(slice, this.#hasEnded);
    } catch (error) {
      // The library's errors have numbers for codes, and damaged lengths take it past the end of an array.
      if (!(error instanceof RangeError || (isObject(error) && typeof error.code === 'number'))) throw error;
      throw unreadable('its compressed data is damaged or cut short');
    }
  }
}

/** A large file takes many seals. Each goes on where the last one stopped, since a fresh start must unpack all before. */
let paused: { readonly file: string; readonly unpacking: Unpacking } | undefined;

/** The unpacked bytes of a Zstandard file from `offset` on. `file` must change whenever the file does. */
export function* unpack(fd: number, file: string, offset: number): Generator<Buffer> {
  const resumed = paused?.file === file && paused.unpacking.offset <= offset ? paused.unpacking : undefined;
  const unpacking = resumed ?? new Unpacking();
  if (resumed) paused = undefined;
  for (let block; (block = unpacking.peek(fd)); unpacking.offset += block.length, unpacking.blocks.shift()) {
    if (unpacking.offset + block.length <= offset) continue;
    // A look at the file's start must not take the place of a read that has come further.
    if (paused?.file !== file || paused.unpacking.offset < unpacking.offset) paused = { file, unpacking };
    yield block.subarray(Math.max(0, offset - unpacking.offset));
  }
}
