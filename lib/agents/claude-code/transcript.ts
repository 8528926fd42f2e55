import { join } from 'node:path';
import * as v from 'valibot';
import { fieldOf } from '../content.ts';
import { jsonlSource } from '../jsonl/source.ts';
import { projectFolders, transcriptsIn } from '../project-folders.ts';
import { claudeHome, projectSlug } from './home.ts';
import { isKnown } from './known.ts';
import { readRecord } from './records.ts';
import { subagentsOf } from './session-folder.ts';

/** Other agents' records have the same fields around another kind of body. */
const place = {
  sessionId: v.pipe(v.string(), v.nonEmpty()),
  cwd: v.optional(v.string()),
  systemPayload: v.optional(v.never()),
};
const Message = v.object({ parts: v.optional(v.never()) });

const Conversation = v.union([
  v.object({
    type: v.picklist(['user', 'assistant', 'system', 'attachment', 'progress']),
    uuid: v.string(),
    message: v.nullish(Message),
    ...place,
  }),
  v.object({ type: v.picklist(['user', 'assistant']), message: Message, ...place }),
]);

const Bookkeeping = v.union([
  v.object({ type: v.picklist(['summary', 'file-history-snapshot']) }),
  v.object({ type: v.string(), sessionId: v.string(), message: v.optional(v.never()), uuid: v.optional(v.never()) }),
]);

const RESULT = Buffer.from('"toolUseResult":{');
const ORIGINAL_FILE = Buffer.from('originalFile":"');
const PATCH = Buffer.from('","structuredPatch":[');

const isConversation = (record: unknown): record is v.InferInput<typeof Conversation> => v.is(Conversation, record);

export const source = jsonlSource({
  reader: 1,

  // A fork or a resume may begin with another session's records, so the last one names the file.
  identify({ head, tail }) {
    const last = tail.findLast(isConversation);
    const first = head.find(isConversation) ?? last;
    return last && { sessionId: last.sessionId, cwd: first?.cwd, at: fieldOf(first, 'timestamp') };
  },

  isBookkeeping: (record) => v.is(Bookkeeping, record),

  locate: (env, roots) => projectFolders(join(claudeHome(env), 'projects'), projectSlug, roots).flatMap(transcriptsIn),

  companions: subagentsOf,

  // An edit's result repeats the whole file, which is a third of a transcript. Inside a string, quotes would be escaped.
  skippableRange(line) {
    const start = line.length < 4096 ? -1 : line.indexOf(ORIGINAL_FILE);
    const end = start < 0 ? -1 : line.indexOf(PATCH, start + ORIGINAL_FILE.length);
    const isInResult = end >= 0 && line.lastIndexOf(RESULT, start) >= 0;
    return isInResult ? [start + ORIGINAL_FILE.length, end] : undefined;
  },

  isKnown,
  read: readRecord,
});
