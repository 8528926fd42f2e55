import { viewTool } from '../agents/registry.ts';
import { catchUp } from '../capture/catch-up.ts';
import type { Repository } from '../git/repository.ts';
import { LibraError } from '../model/errors.ts';
import { sessionOf, type Session } from '../model/session.ts';
import { asOfNow, isTombstone, type Summary } from '../model/summary.ts';
import { summaryOf, tallyOf } from '../model/tally.ts';
import { readCache, writeCache } from '../store/cache.ts';
import { listJournal, readJournalFile } from '../store/journal-reader.ts';
import { stemOf } from '../store/layout.ts';
import { TraceStore } from '../store/trace-store.ts';
import { groupBy, mapConcurrently } from '../support/collections.ts';
import { resolvePrefix, uniqueLength } from '../support/prefix.ts';
import { Roster, type SessionHandle } from './roster.ts';

/** Something worked out from each session, and cached for as long as the session's commit stands. */
export interface Derivation {
  /** The cache's file. It ends in a number that is raised whenever `compute` changes. */
  readonly name: string;
  /** How many sessions to work on at once. */
  readonly concurrency?: number;
  /** One line of text; empty for nothing. */
  compute(handle: SessionHandle): Promise<string>;
}

/** Told how far a long read has come. */
export type OnProgress = (message: string) => void;

/** What every reading command starts from: the journal and the refs as one. Open it with `using`. */
export class Sessions implements Disposable {
  readonly store: TraceStore;
  readonly roster: Roster;
  /** Why sessions were left out of a result. One damaged session never hides the others. */
  readonly problems: string[] = [];

  readonly #onProgress: OnProgress | undefined;

  private constructor(store: TraceStore, roster: Roster, onProgress?: OnProgress) {
    this.#onProgress = onProgress;
    this.store = store;
    this.roster = roster;
  }

  static async open(repository: Repository, onProgress?: OnProgress): Promise<Sessions> {
    const store = new TraceStore(repository);
    try {
      await catchUp(store, { wait: true });
      // The journal is read first: a seal in between then shows a record twice, which folds, and never not at all.
      const unsealed = readUnsealed(repository);
      return new Sessions(store, new Roster(await store.listing(), unsealed), onProgress);
    } catch (error) {
      store[Symbol.dispose]();
      throw error;
    }
  }

  get handles(): readonly SessionHandle[] {
    return this.roster.all;
  }

  /** The one session whose id starts with `prefix`, which may begin with `<agent>/`. */
  resolve(prefix: string): SessionHandle {
    return resolvePrefix(this.roster.like(prefix), prefix, {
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
    if (stored && !handle.unsealed) return sessionOf({ summary: stored, records: sealed, problems }, viewTool);
    const records = (await import('../capture/unsealed.ts')).withUnsealed(sealed, handle.unsealed ?? []);
    return sessionOf(
      { summary: summaryOf(handle, stored?.generation ?? 1, tallyOf(records)), records, problems },
      viewTool,
    );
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
    await this.mapReadable(stale, derivation.concurrency ?? 4, async ({ handle, index }) => {
      lines[index] = await derivation.compute(handle);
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

  /** Reads for each item. Where a session cannot be read, the result is undefined and `problems` tells why. */
  mapReadable<Item, Result>(
    items: readonly Item[],
    concurrency: number,
    read: (item: Item) => Promise<Result>,
  ): Promise<(Result | undefined)[]> {
    let done = 0;
    return mapConcurrently(items, concurrency, async (item) => {
      try {
        return await read(item);
      } catch (error) {
        if (!(error instanceof LibraError) || error.code === 'git-missing') throw error;
        this.problems.push([error.message, ...error.hints].join('. '));
        return undefined;
      } finally {
        if (++done < items.length) this.#onProgress?.(`Indexing ${done} of ${items.length} sessions`);
      }
    });
  }

  /** The shortest start of these sessions' ids, of at least 8 characters, that tells each from all others. */
  idLength(ids: readonly string[]): number {
    const starts = [...new Set(ids.map((id) => id.slice(0, 8)))];
    const rivals = starts.length > 100 ? this.handles : starts.flatMap((start) => this.roster.like(start));
    return uniqueLength(
      ids,
      rivals.map(({ id }) => id),
    );
  }

  [Symbol.dispose](): void {
    this.store[Symbol.dispose]();
  }
}

function readUnsealed(repository: Repository): SessionHandle[] {
  const journals = groupBy(listJournal(repository), ({ session }) => stemOf(session));
  return [...journals.values()].flatMap((files) => {
    const unsealed = files.map(readJournalFile).filter(({ records }) => records.length > 0);
    return files[0] && unsealed.length > 0 ? [{ ...files[0].session, unsealed }] : [];
  });
}
