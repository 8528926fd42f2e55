import { basename, dirname, join } from 'node:path';
import { listPaths } from '../../support/files.ts';
import { readItems } from '../document/items.ts';
import { readLines } from '../jsonl/lines.ts';
import { memoryOpener } from '../jsonl/memory.ts';
import { jsonlSource } from '../jsonl/source.ts';
import type { TranscriptSource } from '../source.ts';
import { ChatMemory, isChatRecord, readChat, requestsIn, sessionOfSnapshot, workspaceUriIn } from './chat.ts';
import { EventMemory, isEvent, readEvent, sessionOfStart } from './events.ts';
import { AGENT_FOLDER, CHATS, pathOfUri, storageFolders, workspaceOf } from './storage.ts';

const [openEvents, openChat] = [memoryOpener(EventMemory), memoryOpener(ChatMemory)];

const isDocument = (path: string): boolean => path.endsWith('.json');
const hasRequest = (record: unknown): boolean => requestsIn(record).length > 0;

const lines = jsonlSource({
  reader: 1,
  isRewritten: true,

  identify(sample) {
    const { path, head } = sample;
    const [first] = head;
    const started = sessionOfStart(first);
    if (started !== undefined) return { sessionId: started, cwd: workspaceOf(join(path, '../../..')) };
    // The editor keeps a file for every chat that was opened, even if nothing was asked.
    if (!isChatRecord(first) || !(head.some(hasRequest) || sample.tail.some(hasRequest))) return undefined;
    const sessionId = sessionOfSnapshot(first) ?? basename(path).replace(/\.jsonl?$/, '');
    return { sessionId, cwd: workspaceOf(join(path, '../..')) ?? pathOfUri(head.map(workspaceUriIn).find(Boolean)) };
  },

  ignoresRoots: true,
  locate: (env) =>
    storageFolders(env)
      .flatMap((storage) => [join(storage, CHATS), join(storage, AGENT_FOLDER, 'transcripts')])
      .flatMap(listPaths)
      .filter((path) => /\.jsonl?$/.test(path)),

  split: (content, offset) =>
    isDocument(content.path) ? readItems(content, offset, 'requests') : readLines(content, offset),

  isBookkeeping: (record) => isChatRecord(record) && !hasRequest(record),
  isKnown: (record) => isEvent(record) || isChatRecord(record),
  read: (record, _seq, memory, _path, keeper) =>
    isEvent(record) ? readEvent(record, openEvents(memory), keeper) : readChat(record, openChat(memory)),
});

export const source: TranscriptSource = {
  ...lines,
  isCandidate: (path) => lines.isCandidate(path) || (isDocument(path) && basename(dirname(path)) === CHATS),
};
