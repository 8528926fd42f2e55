import { usageError } from '../../model/errors.ts';
import type { SessionScope } from '../../sessions/scope.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { KINDS } from './kinds.ts';
import { resultOf, type Findings, type SearchQuery, type SearchResult } from './result.ts';

export type SearchMode = 'ranked' | 'exact' | 'regex';

/** Far above any question, and below what the engine of regular expressions compiles. */
const MAX_LENGTH = 2000;

/** Not all text is ranked, so a search that ranks nothing goes on to look for its words as they are, everywhere. */
export async function search(scope: SessionScope, query: SearchQuery, mode: SearchMode): Promise<SearchResult> {
  check(query);
  const inEach = async (find: (sessions: Sessions) => Promise<Findings>): Promise<SearchResult> =>
    resultOf(await scope.inEach(async (sessions, from) => ({ ...(await find(sessions)), ...from })), query.limit);
  if (mode === 'ranked') {
    const { countQuery, searchRanked } = await import('./ranked.ts');
    const counts = scope.isSeveral
      ? await scope.inEach((sessions) => sessions.query((database) => countQuery(database, query)))
      : undefined;
    const result = await inEach((sessions) => sessions.query((database) => searchRanked(database, query, counts)));
    if (result.matches.length > 0 || query.isTyping) return result;
  }
  const { searchExactly } = await import('./exact.ts');
  const exact =
    mode === 'ranked'
      ? { ...query, text: query.text.replace(/^"([^"]+)"$/, '$1'), withoutEchoes: true }
      : { ...query, regex: mode === 'regex' };
  return inEach((sessions) => searchExactly(sessions, exact));
}

function check({ text, kinds }: SearchQuery): void {
  if (text === '') throw usageError('there is nothing to search for', 'Give some words, or a question.');
  if (text.length > MAX_LENGTH) {
    throw usageError(`the text is longer than ${MAX_LENGTH} characters`, 'Search for a part of it.');
  }
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown !== undefined) throw usageError(`--kind cannot be "${unknown}"`, `Use one of: ${KINDS.join(', ')}.`);
}
