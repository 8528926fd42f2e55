import { existsSync } from 'node:fs';
import type { VanishedSession } from '../../../capture/vanished.ts';
import { moveRefs } from '../../../git/refs.ts';
import type { Repository } from '../../../git/repository.ts';
import { refOf } from '../../../store/layout.ts';
import { withSessionLock } from '../../../store/lock.ts';
import type { TraceStore } from '../../../store/trace-store.ts';
import { SessionAudit } from '../audit.ts';
import { seal } from './capture.ts';
import { failed, repairable, type Check } from './check.ts';

const NAME = 'store';

/** Names the best way to get back a session whose ref is gone. */
export async function checkVanished(store: TraceStore, session: VanishedSession): Promise<Check> {
  const { repository } = store;
  const message = `session ${session.id} has lost its ref, though it was neither forgotten nor cleaned`;
  const commit = await wholeCommitOf(store, session);
  if (commit) return repairable(NAME, message, 'puts the ref back', () => restore(repository, session, commit));
  // The remote's copy comes first: it has what only hooks saw, and lacks what a scrub took out.
  if (session.isOnRemote) return failed(NAME, message, 'Run `libra pull` to get it back.');
  if (session.transcripts.some((path) => existsSync(path)))
    return repairable(NAME, message, 'reads it again from its transcript', () => seal(repository, session));
  const fetch = `git fetch BACKUP ${refOf(session)}:${refOf(session)}`;
  const giveUp = `libra session forget ${session.id}`;
  return failed(
    NAME,
    message,
    `Only a backup of this clone has it: run \`${fetch}\`. To give it up, run \`${giveUp}\`.`,
  );
}

/** git keeps a commit for a while after its ref is gone. */
async function wholeCommitOf(store: TraceStore, session: VanishedSession): Promise<string | undefined> {
  for (const commit of session.commits) {
    if ((await new SessionAudit(store, session).walk(commit)).isHistorySound) return commit;
  }
  return undefined;
}

async function restore(repository: Repository, session: VanishedSession, commit: string): Promise<void> {
  const move = { ref: refOf(session), from: undefined, to: commit };
  await withSessionLock(repository, session, () => moveRefs(repository, [move], { fsync: true }));
}
