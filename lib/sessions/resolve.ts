import { stemOf } from '../store/layout.ts';
import { uniqueBy } from '../support/collections.ts';
import { listSessions } from './list.ts';
import type { SessionHandle } from './listing.ts';
import { sessionNamed } from './naming.ts';
import type { SessionScope } from './scope.ts';

/** The one session whose id starts with `typed`, which may begin with `<agent>/`. `last` is the latest session. */
export async function resolveSession(scope: SessionScope, typed: string): Promise<SessionHandle> {
  const [latest] = typed === 'last' ? (await listSessions(scope, {}, 1)).sessions : [];
  const prefix = latest ? `${latest.agent}/${latest.id}` : typed;
  const candidates = await scope.inEach(async ({ listing }) => listing.like(prefix));
  return sessionNamed(uniqueBy(candidates.flat(), stemOf), prefix);
}
