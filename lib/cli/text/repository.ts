import { basename } from 'node:path';
import type { FromRepository } from '../../model/summary.ts';
import { oneLine } from '../../text/printable.ts';
import { quoteWord } from '../../text/quoting.ts';
import type { Screen } from './screen.ts';

/** Names the rows' repositories: on a terminal by their folders, if those differ, and otherwise by their paths. */
export function repositoryNamer(
  rows: readonly FromRepository[],
  { isTerminal }: Screen,
): (row: FromRepository) => string {
  const paths = new Set(rows.map(({ repository = '' }) => repository));
  const isShort = isTerminal && new Set(Array.from(paths, (path) => basename(path))).size === paths.size;
  return ({ repository = '' }) => oneLine(isShort ? basename(repository) : repository);
}

/** The start of a command that is to run in a row's repository. */
export function libraIn({ repository }: FromRepository): string {
  return repository === undefined ? 'libra' : `libra -C ${quoteWord(oneLine(repository))}`;
}
