import { findSummaries } from '../../../index/sessions.ts';
import { hasCode, LibraError } from '../../../model/errors.ts';
import type { SessionKey } from '../../../model/event.ts';
import type { Sessions } from '../../../sessions/sessions.ts';
import { openInputs } from '../inputs.ts';
import { findCommit } from '../revisions.ts';
import { unmergedRange } from './range.ts';
import { readReview } from './read.ts';

const HINT = 'Run `git branch` to see the names.';

/**
 * The sessions that had a turn on a branch, and those that its review rests on, wherever they ran: work often starts
 * on the default branch, and a branch may be renamed or have commits picked into it.
 */
export async function sessionsBehind(sessions: Sessions, branch: string): Promise<SessionKey[]> {
  const ranOnIt = await sessions.query((database) => findSummaries(database, { branch }));
  const inputs = await openInputs(sessions);
  const head = await findCommit(inputs, branch, HINT).catch(unlessNotFound);
  if (!head && ranOnIt.length === 0)
    throw new LibraError('not-found', `no branch is named "${branch}", and no session ran on one`, { hint: HINT });
  const range = head && (await unmergedRange(inputs, head).catch(unlessNotFound));
  if (!range?.commits.length) return ranOnIt;
  return [...ranOnIt, ...(await readReview(sessions, inputs, range)).review.sessions];
}

/** A branch may have been deleted, and a repository may have no default branch to compare it with. */
function unlessNotFound(error: unknown): undefined {
  if (hasCode(error, 'not-found')) return undefined;
  throw error;
}
