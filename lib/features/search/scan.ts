import { hasCode, LibraError } from '../../model/errors.ts';
import type { Summary } from '../../model/summary.ts';
import type { SessionHandle } from '../../sessions/roster.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { groupBy } from '../../support/collections.ts';
import type { Hit } from './passages.ts';
import type { Pattern } from './pattern.ts';
import { TextCache } from './text-cache.ts';

/** So many sessions are indexed at once, which lets git unpack one while the one before is parsed. */
const READ_AHEAD = 8;

/** The sessions that have hits, in the order given. Those after the last one asked for are not looked at. */
export async function* scan(
  sessions: Sessions,
  summaries: readonly Summary[],
  pattern: Pattern,
  onIndexing: (done: number, total: number) => void,
): AsyncGenerator<[Summary, Hit[]]> {
  const cache = new TextCache(sessions);
  const byId = groupBy(sessions.handles, ({ id }) => id);
  const handleOf = (summary: Summary): SessionHandle =>
    byId.get(summary.id)?.find(({ agent }) => agent === summary.agent) ?? summary;
  const hitsIn = async (handle: SessionHandle): Promise<Hit[]> =>
    cache.cachedHits(handle, pattern) ?? cache.freshHits(handle, pattern).catch((error) => skip(sessions, error));
  let ahead: Hit[][] = [];
  try {
    for (const [index, summary] of summaries.entries()) {
      let hits = ahead.shift() ?? cache.cachedHits(handleOf(summary), pattern);
      if (!hits) {
        onIndexing(index, summaries.length);
        const next = summaries.slice(index, index + READ_AHEAD).map(handleOf);
        [hits = [], ...ahead] = await Promise.all(next.map(hitsIn));
      }
      if (hits.length > 0) yield [summary, hits];
    }
  } finally {
    cache.prune();
  }
}

/** One damaged session never hides the others. */
function skip(sessions: Sessions, error: unknown): Hit[] {
  if (!(error instanceof LibraError) || hasCode(error, 'git-missing')) throw error;
  sessions.problems.push(error.message);
  return [];
}
