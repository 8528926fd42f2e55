import { posix } from 'node:path';
import { addTo } from '../support/collections.ts';
import { keysOf, mayBeSamePath } from './keys.ts';

interface FileText {
  readonly at: number;
  readonly path: string;
  readonly text: string;
  /** A command's output, which may hold more than the file. */
  readonly isMixed: boolean;
  keys?: string[];
}

/** What a reading tool puts before each line. */
const LINE_NUMBER = /^ *\d+[\t→|:]/gm;

/** Only the latest versions of a file count, which bounds the work for one that is rewritten many times. */
const MOST_VERSIONS = 32;

/** What a session has seen of each file. A line that it saw before it wrote it is not its own. */
export class SeenText {
  readonly #byName = new Map<string, FileText[]>();

  read(at: number, path: string, text: string): void {
    addTo(this.#byName, posix.basename(path), { at, path, text, isMixed: false });
  }

  /** `words` are the arguments of the commands that printed `text`. */
  printed(at: number, words: readonly string[], text: string): void {
    for (const path of text === '' ? [] : new Set(words.filter((word) => word.length < 1000))) {
      addTo(this.#byName, posix.basename(path), { at, path: posix.normalize(path), text, isMixed: true });
    }
  }

  /** The keys of each version seen before a time. The last is the latest that is of this file alone, or empty. */
  before(time: number, path: string): string[][] {
    const earlier = (this.#byName.get(posix.basename(path)) ?? []).filter(({ at }) => at < time);
    const mixed = earlier.filter((seen) => seen.isMixed && mayBeSamePath(seen.path, path));
    const whole = earlier.filter((seen) => !seen.isMixed && seen.path === path);
    return [...mixed.slice(-MOST_VERSIONS).map(keysSeen), [], ...whole.slice(-MOST_VERSIONS).map(keysSeen)];
  }
}

function keysSeen(seen: FileText): string[] {
  const { text } = seen;
  return (seen.keys ??= keysOf(text.search(LINE_NUMBER) === 0 ? text.replaceAll(LINE_NUMBER, '') : text));
}
