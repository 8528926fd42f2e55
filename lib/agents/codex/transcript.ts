import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../support/files.ts';
import type { TranscriptFormat } from '../transcript.ts';
import { codexHome } from './home.ts';
import { metaOf, readRecord } from './records.ts';

export const transcriptFormat: TranscriptFormat = {
  identify({ head }) {
    const meta = head.map(metaOf).find((found) => found !== undefined);
    return meta && { sessionId: meta.session, cwd: meta.cwd };
  },

  // Rollouts are filed by date, not by project.
  locate: (env) =>
    ['sessions', 'archived_sessions'].flatMap((name) => {
      const folder = join(codexHome(env), name);
      const files = ifExists(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
      return files.filter((file) => file.endsWith('.jsonl')).map((file) => join(folder, file));
    }),

  read: readRecord,
};
