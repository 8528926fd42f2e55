import type { Database } from '../support/sqlite/database.ts';
import type { SessionRows } from '../index/rows.ts';
import { listingDigest, markRead, putSessions, setSessions, unreadSessions } from '../index/update.ts';
import { stemOf } from '../store/layout.ts';
import { batches, cached, mapConcurrently } from '../support/collections.ts';
import { versionOf, type SessionHandle } from './listing.ts';
import type { Sessions } from './sessions.ts';

/** Told how far a long read has come. */
export type OnProgress = (message: string) => void;

/** Sessions are written to the index so many at a time, which bounds memory and what an interruption loses. */
const BATCH = 64;
const READ_AT_ONCE = 4;

/** Brings the index up to date with the sessions, reading only those that have changed. */
export class Indexer {
  readonly #sessions: Sessions;
  readonly #onProgress: OnProgress | undefined;
  /** Sessions that cannot be read whole stay unread in the index. One command tries each of them once. */
  readonly #tried = new Map<Database, Set<string>>();

  constructor(sessions: Sessions, onProgress?: OnProgress) {
    this.#sessions = sessions;
    this.#onProgress = onProgress;
  }

  async catchUp(database: Database): Promise<void> {
    if (listingDigest(database) !== this.#sessions.listing.digest) {
      // This command's listing may be the older one, and must not bring back a session that was forgotten since.
      const { all, digest } = await this.#sessions.listAgain();
      const versions = new Map(Array.from(all, ([stem, handle]) => [stem, versionOf(handle)]));
      database.write(() => setSessions(database, versions, digest));
    }
    const tried = cached(this.#tried, database, () => new Set());
    const unread = unreadSessions(database).filter((stem) => !tried.has(stem));
    if (unread.length === 0) return;
    await this.#add(
      database,
      unread.flatMap((stem) => this.#sessions.listing.all.get(stem) ?? []),
    );
    for (const stem of unreadSessions(database)) tried.add(stem);
  }

  async #add(database: Database, handles: readonly SessionHandle[]): Promise<void> {
    const { indexRowsOf } = await import('../index/rows.ts');
    let done = 0;
    for (const batch of batches(handles, BATCH)) {
      const found: SessionRows[] = [];
      const forgotten: string[] = [];
      const read = async (handle: SessionHandle): Promise<void> => {
        const session = await this.#sessions.tryRead(handle);
        if (session) found.push(indexRowsOf(session, versionOf(handle)));
        else forgotten.push(stemOf(handle));
      };
      await mapConcurrently(batch, READ_AT_ONCE, async (handle) => {
        await this.#sessions.unlessUnreadable(read(handle));
        if (++done < handles.length) this.#onProgress?.(`Indexing ${done} of ${handles.length} sessions`);
      });
      database.write(() => {
        putSessions(database, found);
        for (const stem of forgotten) markRead(database, stem);
      });
    }
  }
}
