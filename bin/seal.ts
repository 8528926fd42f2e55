// The detached process that a hook starts: `node seal.cjs <agent>~<session id>`, in the work tree.
import { sealAfterHook } from '../lib/capture/after-hook.ts';
import { findRepository } from '../lib/git/repository.ts';
import { sessionOfStem } from '../lib/store/layout.ts';

const repository = findRepository(process.cwd(), process.env);
const session = sessionOfStem(process.argv[2] ?? '');
if (repository && session) void sealAfterHook(repository, session);
