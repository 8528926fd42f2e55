import { basename } from 'node:path';
import { peekRefs } from '../git/peek-refs.ts';
import { usesReftable } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { listJournal, readJournalFile, type JournalEntry } from '../store/journal-reader.ts';
import { refOf, stemOf, TRACES } from '../store/layout.ts';
import { refOfLine, type TraceStore } from '../store/trace-store.ts';
import { builtin } from '../support/builtins.ts';
import { groupBy } from '../support/collections.ts';

/** A session that can be read: sealed at a commit, still in the journal, or both. It may turn out to be a tombstone. */
export interface SessionHandle extends SessionKey {
  readonly commit?: string;
  readonly unsealed?: UnsealedPart;
}

interface UnsealedPart {
  readonly entries: readonly JournalEntry[];
  /** Differs for any other set of journal files. */
  readonly mark: string;
}

/** Changes whenever the session's content does. */
export function versionOf({ commit = '', unsealed }: SessionHandle): string {
  return unsealed ? `${commit}+${unsealed.mark}` : commit;
}

/**
 * Which sessions there were at one moment. It keeps git's list of refs as one text and parses lines on demand,
 * because making an object for each of 10,000 sessions takes longer than most commands do.
 */
export class SessionListing {
  readonly #refs: string;
  readonly #unsealed: readonly SessionHandle[];
  #digest?: string;
  #all?: ReadonlyMap<string, SessionHandle>;

  private constructor(refs: string, unsealed: readonly SessionHandle[]) {
    this.#refs = refs;
    this.#unsealed = unsealed;
  }

  static async read(store: TraceStore): Promise<SessionListing> {
    const { repository } = store;
    // The journal is read first: a seal in between then shows a record twice, which folds, and never not at all.
    const journals = groupBy(listJournal(repository), ({ session }) => stemOf(session));
    const unsealed = [...journals.values()].flatMap((files) => {
      const entries = files.map(readJournalFile).filter(({ records }) => records.length > 0);
      const last = files.at(-1);
      if (!last || entries.length === 0) return [];
      return { ...last.session, unsealed: { entries, mark: `${entries.length}.${basename(last.path)}` } };
    });
    const refs = usesReftable(repository) ? await store.listing() : peekRefs(repository.commonDir, TRACES);
    return new SessionListing(refs, unsealed);
  }

  get isEmpty(): boolean {
    return this.#refs === '' && this.#unsealed.length === 0;
  }

  /** By stem. */
  get all(): ReadonlyMap<string, SessionHandle> {
    return (this.#all ??= this.#handlesIn(this.#refs.split('\n'), this.#unsealed));
  }

  get digest(): string {
    return (this.#digest ??= builtin('node:crypto').hash('sha1', this.#refs + this.#unsealed.map(versionOf).join()));
  }

  /** The sessions whose id may start with `prefix`, and perhaps others. */
  like(prefix: string): SessionHandle[] {
    const start = `/${/^[\w-]*/.exec(prefix)?.[0]}`;
    const lines: string[] = [];
    for (let at = this.#refs.indexOf(start), end; at >= 0; at = this.#refs.indexOf(start, end)) {
      end = this.#refs.indexOf('\n', at);
      lines.push(this.#refs.slice(this.#refs.lastIndexOf('\n', at) + 1, end));
    }
    const unsealed = this.#unsealed.filter((handle) => refOf(handle).includes(start));
    return [...this.#handlesIn(lines, unsealed).values()];
  }

  #handlesIn(lines: readonly string[], unsealed: readonly SessionHandle[]): Map<string, SessionHandle> {
    const handles = new Map<string, SessionHandle>();
    for (const ref of lines.map(refOfLine)) if (ref) handles.set(stemOf(ref), ref);
    for (const handle of unsealed) handles.set(stemOf(handle), { ...handles.get(stemOf(handle)), ...handle });
    return handles;
  }
}
