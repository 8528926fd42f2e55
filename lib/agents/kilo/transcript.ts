import { basename } from 'node:path';
import { combinedSource } from '../combined-source.ts';
import { databaseSource } from '../opencode-core/database-source.ts';
import { exportSource } from '../opencode-core/export-source.ts';
import { partTables } from '../opencode-core/part-tables.ts';

export const source = combinedSource(
  databaseSource({
    program: 'kilo',
    versions: [partTables],
    isOwn: (path, tables) => tables.has('kilo_board') || basename(path).startsWith('kilo'),
  }),
  // Only the release tells its exports from OpenCode's.
  exportSource({ isOwn: (version = '') => Number.parseInt(version) >= 7 }),
);
