import { usageError } from '../../model/errors.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { KINDS } from './kinds.ts';
import type { SearchQuery, SearchResult } from './result.ts';

export type SearchMode = 'ranked' | 'exact' | 'regex';

/** Far above any question, and below what the engine of regular expressions compiles. */
const MAX_LENGTH = 2000;

/** Not all text is ranked, so a search that ranks nothing goes on to look for its words as they are, everywhere. */
export async function search(sessions: Sessions, query: SearchQuery, mode: SearchMode): Promise<SearchResult> {
  check(query);
  if (mode === 'ranked') {
    const { searchRanked } = await import('./ranked.ts');
    const result = await sessions.query((database) => searchRanked(database, query));
    if (result.matches.length > 0) return result;
  }
  const { searchExactly } = await import('./exact.ts');
  if (mode !== 'ranked') return searchExactly(sessions, { ...query, regex: mode === 'regex' });
  return searchExactly(sessions, { ...query, text: query.text.replace(/^"([^"]+)"$/, '$1'), withoutEchoes: true });
}

function check({ text, kinds }: SearchQuery): void {
  if (text === '') throw usageError('there is nothing to search for', 'Give some words, or a question.');
  if (text.length > MAX_LENGTH) {
    throw usageError(`the text is longer than ${MAX_LENGTH} characters`, 'Search for a part of it.');
  }
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown !== undefined) throw usageError(`--kind cannot be "${unknown}"`, `Use one of: ${KINDS.join(', ')}.`);
}
