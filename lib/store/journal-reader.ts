import * as v from 'valibot';
import type { Repository } from '../git/repository.ts';
import { HOOK_VERBS, type SessionKey } from '../model/event.ts';
import { parseRecords, type ParsedRecords } from '../model/record.ts';
import { Time, type Infer } from '../model/schema.ts';
import { listFolder, readText } from '../support/files.ts';
import { Fingerprint } from '../support/fingerprint.ts';
import { tryParseJson } from '../support/json.ts';
import { removeFile } from '../support/open-files.ts';
import { SEGMENT_SUFFIX, sessionOfStem, stemOf } from './layout.ts';
import { localPath } from '../git/local.ts';

/** One run of a hook that is not sealed yet, as its file's name tells it. */
export interface JournalFile {
  readonly path: string;
  readonly session: SessionKey;
  readonly verb: string;
  /** In milliseconds. */
  readonly writtenAt: number;
}

export interface JournalEntry extends ParsedRecords {
  readonly run?: HookRun;
}

/** What sealing needs to know about one run of a hook. It is a journal file's first line, and stays on this machine. */
const HookRun = v.object({
  verb: v.picklist(HOOK_VERBS),
  /** When the hook started. */
  at: Time,
  /** The work tree, then any other name that the agent has for it. */
  roots: v.array(v.string()),
  transcripts: v.array(v.string()),
  /** Where the agent said that it was. */
  cwd: v.optional(v.string()),
  /** Of the secrets that the hook took out. */
  secrets: v.optional(v.array(Fingerprint)),
});
export type HookRun = Infer<typeof HookRun>;

/** The unsealed runs of one session or of all, each session's oldest first. */
export function listJournal(repository: Repository, only?: SessionKey): JournalFile[] {
  const prefix = only ? `${stemOf(only)}.` : '';
  return listFolder(localPath(repository, 'journal'))
    .filter((name) => name.startsWith(prefix) && name.endsWith(SEGMENT_SUFFIX))
    .sort()
    .flatMap((name) => {
      const [stem = '', unique = '', verb = ''] = name.split('.');
      const session = sessionOfStem(stem);
      const path = localPath(repository, 'journal', name);
      return session ? [{ path, session, verb, writtenAt: Number.parseInt(unique, 36) }] : [];
    });
}

/** A file that another seal has just removed reads as empty. */
export function readJournalFile({ path, session }: JournalFile): JournalEntry {
  const text = readText(path) ?? '';
  const end = text.indexOf('\n') + 1;
  const run = tryParseJson(text.slice(0, end));
  const recordsFrom = (start: number): ParsedRecords => parseRecords(Buffer.from(text.slice(start)), session);
  return v.is(HookRun, run) ? { run, ...recordsFrom(end) } : recordsFrom(0);
}

export function dropFromJournal(files: readonly JournalFile[]): void {
  for (const { path } of files) removeFile(path);
}
