import type { Content } from './content.ts';
import type { RecordFile } from './format.ts';
import { readLines } from './lines.ts';

/** Lets a reader come back to an earlier record, whose text its memory may not hold. A record is known by its offset. */
export class Keeper implements RecordFile {
  readonly path: string;
  readonly #content: Content;
  readonly #kept = new Map<number, unknown>();
  #record: unknown;
  #offset = 0;

  constructor(content: Content) {
    this.#content = content;
    this.path = content.path;
  }

  turnTo(record: unknown, offset: number): void {
    this.#record = record;
    this.#offset = offset;
  }

  keep(): number {
    this.#kept.set(this.#offset, this.#record);
    return this.#offset;
  }

  recall(offset: number): unknown {
    if (this.#kept.has(offset)) return this.#kept.get(offset);
    const [line] = readLines(this.#content, offset);
    return line?.record;
  }
}
