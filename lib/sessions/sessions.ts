import { catchUp } from '../capture/catch-up.ts';
import type { Repository } from '../git/repository.ts';
import { LibraError } from '../model/errors.ts';
import type { SessionKey } from '../model/event.ts';
import { asOfNow, isTombstone, summaryOf, tallyOf, type Summary } from '../model/summary.ts';
import { timelineOf, type SessionEvent } from '../model/timeline.ts';
import { readCache, writeCache } from '../store/cache.ts';
import { listJournal, readJournalFile, type JournalEntry } from '../store/journal-reader.ts';
import { TraceStore } from '../store/trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import { resolvePrefix } from '../support/prefix.ts';

/** A session that can be read: sealed at a commit, still in the journal, or both. It may turn out to be a tombstone. */
export interface SessionHandle extends SessionKey {
  readonly commit?: string;
  readonly unsealed?: readonly JournalEntry[];
}

export interface Session {
  readonly summary: Summary;
  readonly events: SessionEvent[];
  /** Records that were skipped, and why. */
  readonly problems: readonly string[];
}

/** Something worked out from each session, and cached for as long as the session's commit stands. */
export interface Derivation {
  /** The cache's file. It ends in a number that is raised whenever `compute` changes. */
  readonly name: string;
  /** How many sessions to work on at once. */
  readonly concurrency?: number;
  /** One line of text; empty for nothing. */
  compute(handle: SessionHandle): Promise<string>;
}

/** What every reading command starts from: the journal and the refs as one. Open it with `using`. */
export class Sessions implements Disposable {
  readonly store: TraceStore;
  readonly handles: readonly SessionHandle[];
  /** Why sessions were left out of a `derive`. One damaged session never hides the others. */
  readonly problems: string[] = [];

  private constructor(store: TraceStore, handles: readonly SessionHandle[]) {
    this.store = store;
    this.handles = handles;
  }

  /** A reader with an index of its own passes `some`, which gives the refs that it needs in place of all. */
  static async open(repository: Repository, some?: (store: TraceStore) => Promise<SessionHandle[]>): Promise<Sessions> {
    const store = new TraceStore(repository);
    try {
      await catchUp(store, { wait: true });
      // The journal is read first: a seal in between then shows a record twice, which folds, and never not at all.
      const journal = listJournal(repository).map((file) => ({ session: file.session, entry: readJournalFile(file) }));
      const handles: SessionHandle[] = await (some ? some(store) : store.refs());
      for (const { session, entry } of journal.filter((file) => file.entry.records.length > 0)) {
        const index = handles.findIndex(({ agent, id }) => id === session.id && agent === session.agent);
        const handle: SessionHandle = handles[index] ?? (some && (await store.head(session))) ?? session;
        handles[index < 0 ? handles.length : index] = { ...handle, unsealed: [...(handle.unsealed ?? []), entry] };
      }
      return new Sessions(store, handles);
    } catch (error) {
      store[Symbol.dispose]();
      throw error;
    }
  }

  /** The one session whose id starts with `prefix`, which may begin with `<agent>/`. */
  resolve(prefix: string): SessionHandle {
    return resolvePrefix(this.handles, prefix, {
      noun: 'session',
      names: ({ agent, id }) => [id, `${agent}/${id}`],
      hint: 'Run `libra agent session list` to see the ids.',
    });
  }

  /** Undefined for a forgotten session. */
  async summary(handle: SessionHandle): Promise<Summary | undefined> {
    const { commit, unsealed } = handle;
    if (commit === undefined || unsealed) return (await this.tryRead(handle))?.summary;
    const summary = await this.store.summary({ ...handle, commit });
    return isTombstone(summary) ? undefined : summary;
  }

  /** Undefined for a forgotten session. */
  async tryRead(handle: SessionHandle): Promise<Session | undefined> {
    const ref = handle.commit === undefined ? undefined : { ...handle, commit: handle.commit };
    const stored = ref && (await this.store.summary(ref));
    if (stored && isTombstone(stored)) return undefined;
    const { records: sealed, problems } = ref ? await this.store.records(ref) : { records: [], problems: [] };
    if (stored && !handle.unsealed) return { summary: stored, events: timelineOf(sealed), problems };
    const records = (await import('../capture/unsealed.ts')).withUnsealed(sealed, handle.unsealed ?? []);
    return {
      summary: summaryOf(handle, stored?.generation ?? 1, tallyOf(records)),
      events: timelineOf(records),
      problems,
    };
  }

  async read(handle: SessionHandle): Promise<Session> {
    const session = await this.tryRead(handle);
    if (session) return { ...session, summary: asOfNow(session.summary) };
    throw new LibraError('forgotten', `session ${handle.id} was forgotten`, {
      hint: 'Run `libra agent session list` to see the others.',
    });
  }

  /** The derivation's line for each of `handles`, in their order. Only sessions that have changed are computed. */
  async derive(derivation: Derivation): Promise<string[]> {
    const { repository } = this.store;
    const cache = readCache(repository, derivation.name);
    const keyOf = ({ commit, unsealed }: SessionHandle): string => (unsealed ? '' : (commit ?? ''));
    const lines = this.handles.map((handle) => cache.get(keyOf(handle)));
    const stale = this.handles.flatMap((handle, index) => (lines[index] === undefined ? [{ handle, index }] : []));
    await mapConcurrently(stale, derivation.concurrency ?? 4, async ({ handle, index }) => {
      lines[index] = await derivation.compute(handle).catch((error: unknown) => this.#skip(error));
    });
    if (stale.some(({ handle, index }) => keyOf(handle) && lines[index] !== undefined)) {
      const fresh = this.handles.map((handle, index) => [keyOf(handle), lines[index]] as const);
      writeCache(
        repository,
        derivation.name,
        new Map(fresh.filter((pair): pair is [string, string] => pair[0] !== '' && pair[1] !== undefined)),
      );
    }
    return lines.map((line) => line ?? '');
  }

  [Symbol.dispose](): void {
    this.store[Symbol.dispose]();
  }

  #skip(error: unknown): undefined {
    if (!(error instanceof LibraError) || error.code === 'git-missing') throw error;
    this.problems.push([error.message, ...error.hints].join('. '));
    return undefined;
  }
}
