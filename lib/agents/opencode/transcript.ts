import { basename } from 'node:path';
import { combinedSource } from '../combined-source.ts';
import { databaseSource } from '../opencode-core/database-source.ts';
import { exportSource } from '../opencode-core/export-source.ts';
import { partTables } from '../opencode-core/part-tables.ts';
import { contentTables, readWhole } from './content-tables.ts';
import { partDumpSource } from './part-dump.ts';

export const source = combinedSource(
  databaseSource({
    program: 'opencode',
    versions: [partTables, contentTables],
    // Its forks have all its tables, so only the file's name speaks for it.
    isOwn: (path) => basename(path).startsWith('opencode'),
  }),
  exportSource({ isOwn: (version = '') => !(Number.parseInt(version) > 2), readWhole }),
  partDumpSource,
);
