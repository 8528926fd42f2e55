import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { listFolder } from '../../support/files.ts';
import { fieldOf } from '../content.ts';
import { anything, someText, tryParse } from '../payload.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { sessionsFolder, TRANSCRIPT_FILE } from './home.ts';
import { nameOf } from './name.ts';
import { isKnown, readRecord } from './records.ts';

const Opening = v.object({
  type: v.picklist(['session.start', 'session.resume']),
  // An editor's transcripts start in the same way, but for its version.
  data: v.object({ sessionId: someText, context: anything, vscodeVersion: v.optional(v.never()) }),
});

export const source = jsonlSource({
  reader: 1,
  isRewritten: true,

  // A turn reaches the disk about 100 ms after its stop hook starts.
  lagMs: 500,

  identify({ path, head: [first] }) {
    const opening = tryParse(Opening, first)?.data;
    return opening && { sessionId: opening.sessionId ?? basename(dirname(path)), cwd: fieldOf(opening.context, 'cwd') };
  },

  ignoresRoots: true,
  // Older versions keep each session in a file beside the folders of the newer ones.
  locate: (env) =>
    listFolder(sessionsFolder(env)).map((name) =>
      join(sessionsFolder(env), name, name.endsWith('.jsonl') ? '' : TRANSCRIPT_FILE),
    ),

  nameOf,
  isKnown,
  read: readRecord,
});
