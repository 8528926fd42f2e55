import { basename } from 'node:path';
import { partTables } from '../opencode-core/part-tables.ts';
import { historySource } from '../opencode-core/source.ts';
import { contentTables } from './content-tables.ts';

export const source = historySource({
  program: 'opencode',
  versions: [partTables, contentTables],
  // Its forks have all its tables, so only the file's name speaks for it.
  isOwn: (path) => basename(path).startsWith('opencode'),
});
