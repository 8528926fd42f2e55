import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import { dropDeletedWords } from './full-text.ts';
import { Index } from './index.ts';
import { countSessions } from './sessions.ts';
import { removeSessions } from './update.ts';

/** Above this share of the sessions, reading the rest again is quicker than deleting these. */
const MOST_TO_DELETE = 0.75;

/** Takes every byte of these sessions out of the index. One that still has a ref is read again when it is needed. */
export async function eraseFromIndex(repository: Repository, sessions: readonly SessionKey[]): Promise<void> {
  using index = new Index(repository);
  await index.erase((database) => {
    if (sessions.length > MOST_TO_DELETE * countSessions(database, {})) return false;
    database.write(() => {
      removeSessions(database, sessions.map(stemOf));
      dropDeletedWords(database);
    });
    return true;
  });
}
