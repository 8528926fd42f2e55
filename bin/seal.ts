// The detached process that a hook starts: `node seal.cjs <work tree> <agent>~<session id> [<the hook's pid>]`.
// A hook gives its pid if it asks for a snapshot.
// For a session that is not recorded where it runs: `node seal.cjs <folder> <agent>~<session id> follow <transcript>...`.
import { sealAfterHook, sealVisits } from '../lib/capture/sealer.ts';
import { FOLLOW } from '../lib/capture/start-sealer.ts';
import { findRepository, type Repository } from '../lib/git/repository.ts';
import type { SessionKey } from '../lib/model/event.ts';
import { readAutoPush } from '../lib/store/auto-push.ts';
import { sessionOfStem } from '../lib/store/layout.ts';
import { ownEnvironment } from '../lib/support/system.ts';
import { withSmallHeapIfLong } from '../lib/support/v8-flags.ts';

const [folder = '', stem = '', mode, ...transcripts] = process.argv.slice(2);
const named = sessionOfStem(stem);
if (named) void seal(named).then((sealed) => Promise.all(sealed.map(pushIfAgreed)));

/** Gives the repositories that it sealed in. */
async function seal(session: SessionKey): Promise<Repository[]> {
  using _ = withSmallHeapIfLong();
  if (mode === FOLLOW) return await sealVisits({ session, startedIn: folder, transcripts }, ownEnvironment());
  const repository = findRepository(folder, ownEnvironment());
  return repository ? await sealAfterHook(repository, session, mode ? Number(mode) : undefined) : [];
}

async function pushIfAgreed(sealed: Repository): Promise<void> {
  if (readAutoPush(sealed)) await (await import('../lib/features/sharing/auto-push.ts')).autoPush(sealed);
}
