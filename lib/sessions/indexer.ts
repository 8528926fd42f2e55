import type { Database } from '../index/database.ts';
import type { SessionRows } from '../index/rows.ts';
import { DEPTH, listingDigest, putSessions, putSummary, setSessions, unreadSessions } from '../index/update.ts';
import { stemOf } from '../store/layout.ts';
import { batches, mapConcurrently } from '../support/collections.ts';
import { versionOf, type SessionHandle } from './listing.ts';
import type { Sessions } from './sessions.ts';

/** Told how far a long read has come. */
export type OnProgress = (message: string) => void;

export type Depth = 'summaries' | 'turns';

/** Sessions are written to the index so many at a time, which bounds memory and what an interruption loses. */
const BATCH = { summaries: 2000, turns: 64 };
const READ_AT_ONCE = { summaries: 512, turns: 4 };

/** Brings the index up to date with the sessions, reading only those that have changed. */
export class Indexer {
  readonly #sessions: Sessions;
  readonly #onProgress: OnProgress | undefined;
  /** Sessions that cannot be read whole stay unread in the index. One command tries each once, at each depth. */
  readonly #tried = new WeakMap<Database, Set<string>>();

  constructor(sessions: Sessions, onProgress?: OnProgress) {
    this.#sessions = sessions;
    this.#onProgress = onProgress;
  }

  async catchUp(database: Database, depth: Depth): Promise<void> {
    if (listingDigest(database) !== this.#sessions.listing.digest) {
      // This command's listing may be the older one, and must not bring back a session that was forgotten since.
      const { all, digest } = await this.#sessions.listAgain();
      const versions = new Map(Array.from(all, ([stem, handle]) => [stem, versionOf(handle)]));
      database.write(() => setSessions(database, versions, digest));
    }
    const tried = this.#tried.get(database) ?? new Set();
    this.#tried.set(database, tried);
    const unread = unreadSessions(database, DEPTH[depth])
      .filter((stem) => !tried.has(`${stem} ${depth}`))
      .flatMap((stem) => this.#sessions.listing.all.get(stem) ?? []);
    let done = 0;
    const onRead = (): void => {
      if (++done < unread.length) this.#onProgress?.(`Indexing ${done} of ${unread.length} sessions`);
    };
    for (const batch of batches(unread, BATCH[depth])) {
      await (depth === 'turns' ? this.#addTurns(database, batch, onRead) : this.#addSummaries(database, batch, onRead));
    }
    for (const stem of unread.length > 0 ? unreadSessions(database, DEPTH[depth]) : []) tried.add(`${stem} ${depth}`);
  }

  async #addSummaries(database: Database, handles: readonly SessionHandle[], onRead: () => void): Promise<void> {
    const read = await this.#readEach(handles, 'summaries', onRead, (handle) => this.#sessions.summary(handle));
    database.write(() => {
      for (const [handle, summary] of read) putSummary(database, stemOf(handle), summary);
    });
  }

  async #addTurns(database: Database, handles: readonly SessionHandle[], onRead: () => void): Promise<void> {
    const { indexRowsOf } = await import('../index/rows.ts');
    const read = await this.#readEach(handles, 'turns', onRead, async (handle): Promise<SessionRows | undefined> => {
      const session = await this.#sessions.tryRead(handle);
      return session && indexRowsOf(session, versionOf(handle));
    });
    database.write(() => {
      for (const [handle, rows] of read) if (!rows) putSummary(database, stemOf(handle), undefined);
      putSessions(
        database,
        read.flatMap(([, rows]) => rows ?? []),
      );
    });
  }

  async #readEach<Result>(
    handles: readonly SessionHandle[],
    depth: Depth,
    onRead: () => void,
    read: (handle: SessionHandle) => Promise<Result>,
  ): Promise<(readonly [SessionHandle, Result])[]> {
    const results = await mapConcurrently(handles, READ_AT_ONCE[depth], (handle) =>
      this.#sessions.unlessUnreadable(read(handle).then((result) => [handle, result] as const)).finally(onRead),
    );
    return results.filter((result) => result !== undefined);
  }
}
