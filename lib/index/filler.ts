import { viewTool } from '../agents/registry.ts';
import type { Repository } from '../git/repository.ts';
import { sessionOf, type SessionRecords } from '../model/session.ts';
import { Index } from './index.ts';
import type { SessionRows } from './rows.ts';
import { putSessions } from './update.ts';

/** Each write syncs the file, so sessions are gathered first. */
const BATCH = { sessions: 500, characters: 2_000_000 };

/**
 * Puts sessions in the index for a command that has just stored them, which spares the next reader from parsing them
 * again. Open it with `await using`.
 */
export class IndexFiller implements AsyncDisposable {
  readonly #index: Index;
  readonly #waiting: SessionRows[] = [];
  #characters = 0;

  constructor(repository: Repository) {
    this.#index = new Index(repository);
  }

  async add(sessions: readonly SessionRows[]): Promise<void> {
    const passages = sessions.flatMap(({ texts }) => texts).flatMap((text) => text.passages);
    this.#characters += passages.reduce((sum, { text }) => sum + text.length, 0);
    if (this.#waiting.push(...sessions) >= BATCH.sessions || this.#characters >= BATCH.characters) await this.#flush();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using _ = this.#index;
    await this.#flush();
  }

  async #flush(): Promise<void> {
    const sessions = this.#waiting.splice(0);
    this.#characters = 0;
    if (sessions.length > 0) await this.#index.tryWrite((database) => putSessions(database, sessions));
  }
}

/** The rows of a session at a commit. The price table loads with the first, so a command with nothing new is spared it. */
export async function rowsAt(commit: string, stored: SessionRecords | undefined): Promise<SessionRows[]> {
  return stored ? [(await import('./rows.ts')).indexRowsOf(sessionOf(stored, viewTool), commit)] : [];
}
