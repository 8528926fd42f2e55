import { Tokenizer, TokenizerError, TokenType } from '@streamparser/json';
import { hasCode } from '../../model/errors.ts';
import { MAX_LINE_BYTES } from '../../model/limits.ts';
import { tryParseJson } from '../../support/json.ts';
import type { Content } from '../jsonl/content.ts';
import type { Line } from '../jsonl/format.ts';

/** Where reading is, in relation to the list. */
type Place = 'before' | 'inside' | 'after' | 'damage';

const CHUNK_BYTES = 32 * 1024;
/** Without a buffer, the library builds each string from its pieces, which takes twice as long. */
const STRING_BUFFER_BYTES = 64 * 1024;
/** The document is one level, and its list the next. */
const LIST_DEPTH = 2;

/**
 * The objects in one list of a JSON document, from `offset` on, with one of them in memory at a time. From the start,
 * the first record is `{ header }`: the document's fields before the list.
 *
 * A document that breaks off gives the objects that are whole, since the agent may still be writing it. Damage, or an
 * object past the size limit, gives one undefined record for all that is left.
 */
export function* readItems(content: Content, offset: number, list: string): Generator<Line> {
  const textAt = (start: number, end: number): string => {
    const [bytes = ''] = content.chunksFrom(start, end - start);
    return bytes.toString();
  };
  const found: Line[] = [];
  let place = (offset === 0 ? 'before' : 'inside') as Place;
  let [depth, start, position] = [offset === 0 ? 0 : LIST_DEPTH, offset, offset];
  let key: unknown;

  const tokenizer = new Tokenizer({ stringBufferSize: STRING_BUFFER_BYTES });
  tokenizer.onToken = ({ token, value, offset: index }) => {
    const end = offset + index + 1;
    const opens = token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET;
    const closes = token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET;
    depth += Number(opens) - Number(closes);
    if (place === 'before') {
      if (depth <= 0) place = 'damage';
      else if (token === TokenType.STRING) key = value;
      else if (token === TokenType.LEFT_BRACKET && depth === LIST_DEPTH && key === list) {
        found.push({ record: { header: tryParseJson(`${textAt(0, end)}]}`) }, end: 0 });
        place = 'inside';
      }
    } else if (place === 'inside') {
      if (depth < LIST_DEPTH) place = 'after';
      else if (opens && depth === LIST_DEPTH + 1) start = end - 1;
      else if (closes && depth === LIST_DEPTH) found.push({ record: tryParseJson(textAt(start, end)), end });
    }
  };

  for (const chunk of content.chunksFrom(offset, CHUNK_BYTES)) {
    const isSound = tryWrite(tokenizer, chunk) && (position += chunk.length) - start <= MAX_LINE_BYTES;
    yield* found.splice(0);
    if (place === 'after') return;
    if (!isSound || place === 'damage') return yield { record: undefined, end: content.stats.size };
  }
}

function tryWrite(tokenizer: Tokenizer, chunk: Buffer): boolean {
  try {
    tokenizer.write(chunk);
    return true;
  } catch (error) {
    if (error instanceof TokenizerError || hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) return false;
    throw error;
  }
}
