import { withContent, type Content } from '../jsonl/content.ts';
import { parseCursor } from '../jsonl/cursor.ts';
import type { JsonlFormat } from '../jsonl/format.ts';
import { jsonlSource } from '../jsonl/source.ts';
import type { TranscriptSource } from '../source.ts';
import { readItems } from './items.ts';

/** What `documentSource` needs to know about one agent's files. Their records are those of `readItems`. */
export interface DocumentFormat
  extends Omit<JsonlFormat, 'split' | 'isRewritten' | 'skippableRange'>, Pick<TranscriptSource, 'isCandidate'> {
  /** The field that lists the conversation's records. */
  readonly list: string;
}

/**
 * The source for an agent that keeps a session as one JSON document, and writes all of it again at each change.
 * While the earlier records keep their bytes, reading goes on after them, as in a file that is appended to.
 */
export function documentSource(format: DocumentFormat): TranscriptSource {
  const split = (content: Content, offset: number) => readItems(content, offset, format.list);
  const source = jsonlSource({ ...format, split, isRewritten: true });
  return {
    ...source,
    isCandidate: format.isCandidate,

    async read(request, take) {
      const cursor = parseCursor(request.cursor);
      // Otherwise the cursor would be given up, and all of the file read again once it is whole.
      const mustWait = cursor && withContent(request.path, (content) => isHalfWritten(content, cursor.offset));
      return mustWait ? { cursor, bytes: 0, skipped: 0, hasMore: false } : source.read(request, take);
    },
  };
}

/** A whole document ends in a brace that is not indented. */
function isHalfWritten(content: Content, reached: number): boolean {
  const { size } = content.stats;
  const [ending = ''] = content.chunksFrom(Math.max(0, size - 4), 4);
  return size < reached && !/(?:^|[^ ])\}\s*$/.test(ending.toString());
}
