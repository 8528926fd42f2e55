import { join } from 'node:path';
import { listTree } from '../../support/files.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { codexHome } from './home.ts';
import { cwdIn, enveloped, headless } from './legacy.ts';
import { metaOf, readRecord } from './records.ts';

export const source = jsonlSource({
  identify({ path, head }) {
    const lines = head.map(enveloped);
    for (const line of lines) {
      const meta = metaOf(line);
      if (meta) return { sessionId: meta.session, cwd: meta.cwd ?? cwdIn(lines) };
    }
    return headless(path, head);
  },

  // Rollouts are filed by date, not by project.
  locate: (env) =>
    ['sessions', 'archived_sessions']
      .flatMap((name) => listTree(join(codexHome(env), name)))
      .filter((path) => /\.jsonl(?:\.zst)?$/.test(path)),

  read: readRecord,
});
