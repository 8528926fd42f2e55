import type { SessionKey } from '../model/event.ts';
import type { JournalEntry } from '../store/journal-reader.ts';
import { refOf } from '../store/layout.ts';
import { refOfLine } from '../store/trace-store.ts';
import { linesWith } from '../support/lines.ts';

/** A session that can be read: sealed at a commit, still in the journal, or both. It may turn out to be a tombstone. */
export interface SessionHandle extends SessionKey {
  readonly commit?: string;
  readonly unsealed?: readonly JournalEntry[];
}

/** Stands for the commit in the line of a session that has more than its commit holds. */
const UNSEALED = '-'.repeat(40);

/**
 * Which sessions there are. It keeps git's listing as one text, because an object for each of 10,000 sessions takes
 * longer to make than most commands take to run. A session has one handle, made when it is first asked for.
 */
export class Roster {
  /** `<commit> <ref>\n` for each session. */
  readonly listing: string;
  readonly hasUnsealed: boolean;
  readonly #handles = new Map<string, SessionHandle>();
  #all?: readonly SessionHandle[];

  constructor(sealed: string, unsealed: readonly Omit<SessionHandle, 'commit'>[]) {
    this.listing = sealed;
    this.hasUnsealed = unsealed.length > 0;
    for (const handle of unsealed) {
      const line = `${UNSEALED} ${refOf(handle)}`;
      const end = sealed.indexOf(` ${refOf(handle)}\n`);
      const commit = end < 0 ? undefined : sealed.slice(end - UNSEALED.length, end);
      this.listing = `${this.listing.replace(`${commit} ${refOf(handle)}\n`, '')}${line}\n`;
      this.#handles.set(line, { ...handle, commit });
    }
  }

  get all(): readonly SessionHandle[] {
    return (this.#all ??= this.listing.split('\n').flatMap((line) => this.handleOf(line) ?? []));
  }

  /** The sessions whose id may start with `prefix`, and perhaps others. */
  like(prefix: string): SessionHandle[] {
    const [start = ''] = /^[\w-]*/.exec(prefix) ?? [];
    return Array.from(linesWith(this.listing, `/${start}`)).flatMap((line) => this.handleOf(line) ?? []);
  }

  handleOf(line: string): SessionHandle | undefined {
    const handle = this.#handles.get(line) ?? refOfLine(line);
    if (handle) this.#handles.set(line, handle);
    return handle;
  }
}
