import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { stemOf } from '../store/layout.ts';
import { dropDeletedWords } from './full-text.ts';
import { Index } from './index.ts';
import { removeSessions } from './update.ts';

/** Takes every byte of these sessions out of the index. One that still has a ref is read again when it is needed. */
export async function eraseFromIndex(repository: Repository, sessions: readonly SessionKey[]): Promise<void> {
  using index = new Index(repository);
  await index.erase((database) => {
    removeSessions(database, sessions.map(stemOf));
    dropDeletedWords(database);
  });
}
