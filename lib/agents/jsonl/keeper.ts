import type { Content } from './content.ts';
import type { RecordKeeper } from './format.ts';
import { readLines } from './lines.ts';

/** Knows a record by its offset, and reads it again only if it was kept in an earlier seal. */
export class Keeper implements RecordKeeper {
  readonly #content: Content;
  readonly #kept = new Map<number, unknown>();
  #record: unknown;
  #offset = 0;

  constructor(content: Content) {
    this.#content = content;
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
