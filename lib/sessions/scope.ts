import type { Repository } from '../git/repository.ts';
import type { FromRepository } from '../model/summary.ts';
import type { Sessions } from './sessions.ts';

/** The sessions that a command reads: one repository's (`Sessions`), or every known one's (`AllRepositories`). */
export interface SessionScope extends Disposable {
  /** What a page calls it. */
  readonly name: string;
  readonly isSeveral: boolean;
  /** Undefined for several. */
  readonly repository?: Repository;
  readonly isEmpty: boolean;
  /** Why sessions were left out of a result. */
  readonly problems: readonly string[];
  /** Asks each repository. `from` is for the rows of its answer. */
  inEach<Answer>(ask: (sessions: Sessions, from: FromRepository) => Promise<Answer>): Promise<Answer[]>;
  /** The shortest start of these sessions' ids, of at least 8 characters, that tells each from all others. */
  idLength(ids: readonly string[]): number;
}
