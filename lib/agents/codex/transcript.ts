import { join } from 'node:path';
import { listTree } from '../../support/files.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { headerOf, isSequel } from './header.ts';
import { codexHome } from './home.ts';
import { cwdIn, enveloped, headless } from './legacy.ts';
import { nameOf } from './names.ts';
import { isKnown, readRecord } from './records.ts';

export const source = jsonlSource({
  reader: 1,
  isRewritten: true,
  isSequel,

  identify({ path, head }) {
    const lines = head.map(enveloped);
    for (const line of lines) {
      const header = headerOf(line);
      if (header) return { sessionId: header.session, cwd: header.cwd ?? cwdIn(lines) };
    }
    return headless(path, head);
  },

  // Rollouts are filed by date, not by project.
  ignoresRoots: true,
  locate: (env) =>
    ['sessions', 'archived_sessions']
      .flatMap((name) => listTree(join(codexHome(env), name)))
      .filter((path) => /\.jsonl(?:\.zst)?$/.test(path)),

  nameOf,
  isKnown,
  read: readRecord,
});
