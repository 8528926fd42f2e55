import { basename, dirname } from 'node:path';
import { unlessSystemError } from '../../model/errors.ts';
import { isObject } from '../../support/json.ts';
import type { Transcript, TranscriptSource } from '../source.ts';
import { COMPRESSED, withContent, type Content } from './content.ts';
import { advance, checkOfName, openCursor, parseCursor, takeName } from './cursor.ts';
import { unreadable, versionOfFile } from './file.ts';
import type { JsonlFormat } from './format.ts';
import { readLines, readRecords } from './lines.ts';
import { identifyFile } from './sample.ts';

const USUAL_NAME = /\.jsonl(?:\.zst|\.gz)?$/i;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;
const LONGEST_MATCH = 1024;

/** The source for an agent that appends each session's records to a file of JSON lines. */
export function jsonlSource(format: JsonlFormat): TranscriptSource {
  return {
    reader: format.reader,
    lagMs: format.lagMs,
    keepsSessionsApart: true,
    locate: (env, roots) => format.locate(env, roots),
    ignoresRoots: format.ignoresRoots,
    mayMention: (path, pattern) =>
      [path, ...(format.companions?.(path) ?? [])].some((file) =>
        withContent(file, (content) => holds(content, pattern)),
      ),
    isCandidate: (path) => USUAL_NAME.test(path) || isRenamedTranscript(path, format),
    isStray,

    versionOf: versionOfFile,

    async list(path, { quick }) {
      const transcript = transcriptAt(path, format, quick);
      if (transcript) return [transcript];
      return !quick && saysNothing(path, format) ? [] : undefined;
    },

    hasChanged({ path, sessionId, size, modifiedAt }, saved) {
      const cursor = parseCursor(saved);
      const isRead = cursor?.size === size && cursor.modifiedAt === modifiedAt;
      return !isRead || cursor.name !== checkOfName(format.nameOf?.(path, sessionId));
    },

    async read(request, take) {
      return withContent(request.path, (content) => {
        const cursor = openCursor(content, format, request);
        if (!cursor) return undefined;
        const result = advance(content, cursor, format, request.budget, take);
        if (!result.hasMore) takeName(format.nameOf?.(request.path, request.sessionId), cursor, take);
        return { ...result, companions: format.companions?.(request.path) };
      });
    },
  };
}

function transcriptAt(path: string, format: JsonlFormat, quick: boolean): Transcript | undefined {
  return withContent(path, (content) => {
    const { size, mtimeMs: modifiedAt } = content.stats;
    const identity = identifyFile(content, format, quick);
    return identity && { ...identity, path, size, modifiedAt };
  });
}

function isRenamedTranscript(path: string, format: JsonlFormat): boolean {
  const isKnown = (content: Content): boolean =>
    startOf(content).startsWith('{"') && identifyFile(content, format) !== undefined;
  return !COMPRESSED.test(path) && (unlessSystemError(() => withContent(path, isKnown)) ?? false);
}

/** Sound JSON lines in a file that neither it nor its folder is named after a session, such as a plugin's log. */
function isStray(path: string): boolean {
  const folder = basename(dirname(path));
  if (UUID.test(basename(path)) || UUID.exec(folder)?.[0] === folder) return false;
  const startsWithRecord = (content: Content): boolean => {
    const [first] = readLines(content, 0);
    return isObject(first?.record);
  };
  return withContent(path, startsWithRecord) ?? false;
}

/** Whether a file is empty or holds only bookkeeping. Throws for one that cannot be read as lines at all. */
function saysNothing(path: string, format: JsonlFormat): boolean {
  if (/\.gz$/i.test(path)) throw unreadable('it is compressed with gzip; unpack it and give the result to --path');
  const verdict = withContent(path, (content) => {
    let hasLines = false;
    for (const { record } of readRecords(content, 0, format)) {
      if (!format.isBookkeeping?.(record)) return false;
      hasLines = true;
    }
    return hasLines || startOf(content) === '';
  });
  if (verdict === undefined) throw unreadable('it is not a regular file');
  return verdict;
}

function holds(content: Content, pattern: RegExp): boolean {
  let text = '';
  for (const chunk of content.chunksFrom(0)) {
    text = text.slice(-LONGEST_MATCH) + chunk.toString('latin1');
    if (pattern.test(text)) return true;
  }
  return false;
}

function startOf(content: Content): string {
  const [start = ''] = content.chunksFrom(0, 64);
  return start.toString().trim();
}
