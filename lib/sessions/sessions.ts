import { basename } from 'node:path';
import { viewTool } from '../agents/registry.ts';
import { catchUp } from '../capture/catch-up.ts';
import type { Repository } from '../git/repository.ts';
import type { Database } from '../support/sqlite/database.ts';
import { Index } from '../index/index.ts';
import { hasCode, LibraError } from '../model/errors.ts';
import { sessionOf, type Session } from '../model/session.ts';
import { type FromRepository, asOfNow } from '../model/summary.ts';
import { summaryOf, tallyOf } from '../model/tally.ts';
import { TraceStore } from '../store/trace-store.ts';
import { uniqueLength } from '../support/prefix.ts';
import { Indexer, type OnProgress } from './indexer.ts';
import { SessionListing, type SessionHandle } from './listing.ts';
import { resolveSession } from './resolve.ts';
import type { SessionScope } from './scope.ts';

/** What every reading command starts from: the journal and the refs as one, and the index. Open it with `using`. */
export class Sessions implements SessionScope {
  readonly isSeveral = false;
  readonly store: TraceStore;
  listing: SessionListing;
  readonly problems: string[] = [];
  readonly #index: Index;
  readonly #indexer: Indexer;

  private constructor(store: TraceStore, listing: SessionListing, onProgress?: OnProgress) {
    this.store = store;
    this.listing = listing;
    this.#index = new Index(store.repository);
    this.#indexer = new Indexer(this, onProgress);
  }

  /** It first seals what other processes left unsealed, unless told not to. The journal is read either way. */
  static async open(repository: Repository, onProgress?: OnProgress, { seals = true } = {}): Promise<Sessions> {
    const store = new TraceStore(repository);
    try {
      if (seals) await catchUp(store, { wait: true });
      return new Sessions(store, await SessionListing.read(store), onProgress);
    } catch (error) {
      store[Symbol.dispose]();
      throw error;
    }
  }

  get repository(): Repository {
    return this.store.repository;
  }

  get name(): string {
    return basename(this.repository.workTree);
  }

  get isEmpty(): boolean {
    return this.listing.isEmpty;
  }

  async inEach<Answer>(ask: (sessions: Sessions, from: FromRepository) => Promise<Answer>): Promise<Answer[]> {
    return [await ask(this, {})];
  }

  get handles(): SessionHandle[] {
    return [...this.listing.all.values()];
  }

  async listAgain(): Promise<SessionListing> {
    return (this.listing = await SessionListing.read(this.store));
  }

  /** Asks the index, once it is up to date. */
  query<Result>(ask: (database: Database) => Result): Promise<Result> {
    return this.#index.use(async (database) => {
      await this.#indexer.catchUp(database);
      return database.read(() => ask(database));
    });
  }

  resolve(typed: string): Promise<SessionHandle> {
    return resolveSession(this, typed);
  }

  /** Undefined for a forgotten session. */
  async tryRead(handle: SessionHandle): Promise<Session | undefined> {
    const { commit, unsealed } = handle;
    const stored = commit === undefined ? undefined : await this.store.read({ ...handle, commit });
    if (!unsealed || (commit !== undefined && !stored)) return stored && sessionOf(stored, viewTool);
    const { withUnsealed } = await import('../capture/unsealed.ts');
    const records = await withUnsealed(this.store.repository, handle, stored?.records ?? [], unsealed.entries);
    const summary = summaryOf(handle, stored?.summary.generation ?? 1, tallyOf(records));
    return sessionOf({ problems: [], ...stored, summary, records }, viewTool);
  }

  async read(handle: SessionHandle): Promise<Session> {
    const session = await this.tryRead(handle);
    if (session) return { ...session, summary: asOfNow(session.summary) };
    throw new LibraError('forgotten', `session ${handle.id} was forgotten`, {
      hint: 'Run `libra session list` to see the others.',
    });
  }

  /** Gives undefined for a session that cannot be read, and notes why: one damaged session never hides the others. */
  async unlessUnreadable<Result>(reading: Promise<Result>): Promise<Result | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (!(error instanceof LibraError) || hasCode(error, 'git-missing')) throw error;
      const problem = [error.message, ...error.hints].join('. ');
      if (!this.problems.includes(problem)) this.problems.push(problem);
      return undefined;
    }
  }

  idLength(ids: readonly string[]): number {
    const starts = [...new Set(ids.map((id) => id.slice(0, 8)))];
    const rivals = starts.length > 100 ? this.handles : starts.flatMap((start) => this.listing.like(start));
    return uniqueLength(
      ids,
      rivals.map(({ id }) => id),
    );
  }

  [Symbol.dispose](): void {
    this.#index[Symbol.dispose]();
    this.store[Symbol.dispose]();
  }
}
