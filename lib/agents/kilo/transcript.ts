import { basename } from 'node:path';
import { partTables } from '../opencode-core/part-tables.ts';
import { historySource } from '../opencode-core/source.ts';

export const source = historySource({
  program: 'kilo',
  versions: [partTables],
  isOwn: (path, tables) => tables.has('kilo_board') || basename(path).startsWith('kilo'),
});
