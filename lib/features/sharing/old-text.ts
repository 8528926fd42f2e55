import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { usesReftable, type Repository } from '../../git/repository.ts';
import { tryGit } from '../../git/run.ts';
import type { SessionKey } from '../../model/event.ts';
import { refOf } from '../../store/layout.ts';
import { dropOutgoing } from './remote/send.ts';

/** Removes whatever else of libra's holds or reaches the text that these sessions have just lost. */
export async function dropOldText(repository: Repository, sessions: readonly SessionKey[]): Promise<void> {
  if (sessions.length === 0) return;
  await (await import('../../index/erase.ts')).eraseFromIndex(repository, sessions);
  await dropOutgoing(repository);
  // libra starts no reflog, but git does under `core.logAllRefUpdates=always`.
  const isReftable = usesReftable(repository);
  for (const ref of sessions.map(refOf)) {
    if (!isReftable && !existsSync(join(repository.commonDir, 'logs', ref))) continue;
    await tryGit(repository, ['reflog', 'expire', '--expire=all', ref]);
  }
}
