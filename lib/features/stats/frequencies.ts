import { basename } from 'node:path';
import { isVisiting } from '../../capture/visits/visit.ts';
import { findFrequencies, type Frequencies, type Frequency, type UsageFilter } from '../../index/usage.ts';
import type { SessionScope } from '../../sessions/scope.ts';
import { stemOf } from '../../store/layout.ts';
import { compareText, groupBy } from '../../support/collections.ts';
import type { SessionUsage } from '../../usage/totals.ts';

/**
 * The most frequent first. Among several repositories, a session counts in the one that `usage` gives it. Each that it
 * visits adds the files that it edited there.
 */
export async function countFrequencies(
  scope: SessionScope,
  filter: UsageFilter,
  usage: readonly SessionUsage[],
): Promise<Frequencies> {
  const each = await scope.inEach(async (sessions, { repository }) => {
    if (repository === undefined) return sessions.query((database) => findFrequencies(database, filter));
    const countIn = (counted: readonly SessionUsage[]): Promise<Frequencies> => {
      const stems = counted.map(({ session }) => stemOf(session));
      return sessions.query((database) => findFrequencies(database, filter, stems));
    };
    const own = usage.filter(({ session }) => session.repository === repository);
    const visitors = usage.filter(({ session }) => isVisiting(sessions.store.repository, session));
    const ofOwn = await countIn(own);
    const [{ files }, { tools }] = [visitors.length > 0 ? await countIn([...own, ...visitors]) : ofOwn, ofOwn];
    return { files: files.map((file) => ({ ...file, name: `${basename(repository)}/${file.name}` })), tools };
  });
  return { files: summed(each.flatMap(({ files }) => files)), tools: summed(each.flatMap(({ tools }) => tools)) };
}

function summed(frequencies: readonly Frequency[]): Frequency[] {
  const sums = Array.from(groupBy(frequencies, ({ name }) => name).values(), (same) =>
    same.reduce((sum, { times, sessions }) => ({
      ...sum,
      times: sum.times + times,
      sessions: sum.sessions + sessions,
    })),
  );
  return sums.sort((a, b) => b.times - a.times || compareText(a.name, b.name));
}
