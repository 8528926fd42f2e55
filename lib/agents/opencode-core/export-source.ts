import * as v from 'valibot';
import { unlessSystemError } from '../../model/errors.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { documentSource } from '../document/source.ts';
import { bytesBetween, withFile } from '../jsonl/file.ts';
import type { ReaderMemory } from '../jsonl/format.ts';
import { lenient, someText, tryParse } from '../payload.ts';
import type { TranscriptSource } from '../source.ts';
import { numberOf, READER, titleDrafts, Fields } from './messages.ts';
import { readMessage } from './part-tables.ts';
import type { MessageRead } from './tables.ts';

export interface ExportFormat {
  /** Whether the release that made the session is this program's. Version 2 of OpenCode names none. */
  readonly isOwn: (version: string | undefined) => boolean;
  /** Reads a message that holds its own content. */
  readonly readWhole?: (message: Fields, inSubagent: boolean) => MessageRead;
}

const Header = v.object({
  header: v.object({
    info: v.object({
      id: v.pipe(v.string(), v.startsWith('ses_')),
      parentID: someText,
      title: someText,
      version: someText,
      directory: someText,
      location: lenient(v.object({ directory: v.string() })),
      time: v.object({ created: v.number() }),
    }),
  }),
});

const MessageWithParts = v.object({ info: Fields, parts: v.array(Fields) });

/** The source for the files that the program's `export` command prints. */
export function exportSource({ isOwn, readWhole }: ExportFormat): TranscriptSource {
  function readRecord(record: unknown, memory: ReaderMemory): Draft[] {
    const session = tryParse(Header, record)?.header.info;
    if (session) {
      Object.assign(memory, { created: session.time.created, subagent: session.parentID && session.id });
      return session.parentID ? [] : titleDrafts(session.title, session.time.created);
    }
    const parted = tryParse(MessageWithParts, record);
    const message = parted?.info ?? tryParse(Fields, record) ?? {};
    const at = numberOf(message.time, 'created');
    // A fork's copies are older than the fork.
    if (at === undefined || at < Number(memory.created)) return [];
    const subagent = typeof memory.subagent === 'string' ? memory.subagent : undefined;
    const read = parted
      ? readMessage(message, parted.parts, Boolean(subagent))
      : readWhole?.(message, Boolean(subagent));
    return read?.drafts.map((draft) => ({ subagent, model: read.model, ...draft, at: draft.at ?? at })) ?? [];
  }

  return documentSource({
    reader: READER,
    list: 'messages',
    locate: () => [],
    isCandidate: (path) => path.endsWith('.json') && (unlessSystemError(() => startsAsExport(path)) ?? false),
    identify({ head: [first] }) {
      const session = tryParse(Header, first)?.header.info;
      if (!session || !isOwn(session.version)) return undefined;
      return { sessionId: session.parentID ?? session.id, cwd: session.directory ?? session.location?.directory };
    },
    isKnown: (record) => isObject(record) && ['header', 'info', 'type'].some((name) => name in record),
    read: (record, _, memory) => readRecord(record, memory),
  });
}

function startsAsExport(path: string): boolean {
  const start = withFile(path, (fd) => bytesBetween(fd, 0, 100).toString()) ?? '';
  return /^\s*\{\s*"info":\s*\{\s*"id":\s*"ses_/.test(start);
}
