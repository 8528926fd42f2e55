// The detached process that a hook starts: `node seal.cjs <work tree> <agent>~<session id> [<moment to snapshot>]`.
import { sealAfterHook } from '../lib/capture/sealer.ts';
import { findRepository, type Repository } from '../lib/git/repository.ts';
import { readAutoPush } from '../lib/store/auto-push.ts';
import { sessionOfStem } from '../lib/store/layout.ts';
import { ownEnvironment } from '../lib/support/system.ts';

const [workTree = '', stem = '', moment] = process.argv.slice(2);
const repository = findRepository(workTree, ownEnvironment());
const session = sessionOfStem(stem);
if (repository && session)
  void sealAfterHook(repository, session, moment ? process.pid : undefined).then(() => pushIfAgreed(repository));

async function pushIfAgreed(sealed: Repository): Promise<void> {
  if (readAutoPush(sealed)) await (await import('../lib/features/sharing/auto-push.ts')).autoPush(sealed);
}
