import { JSONParser, TokenizerError, TokenParserError } from '@streamparser/json';
import { hasCode } from '../../model/errors.ts';
import { MAX_LINE_BYTES } from '../../model/limits.ts';
import { omit } from '../../support/fields.ts';
import { isObject } from '../../support/json.ts';
import type { Content } from '../jsonl/content.ts';
import type { Line } from '../jsonl/format.ts';

const CHUNK_BYTES = 32 * 1024;
/** Without a buffer, the library builds a string from its pieces, which is slower and takes more memory. */
const STRING_BUFFER_BYTES = 64 * 1024;

/**
 * The objects in one list of a JSON document, from `offset` on, with about one of them in memory at a time. From the
 * start, the first record is `{ header }`: the document's fields before the list.
 *
 * A document that breaks off gives the objects that are whole, since the agent may still be writing it. Damage, or an
 * object past the size limit, gives one undefined record for all that is left.
 */
export function* readItems(content: Content, offset: number, list: string): Generator<Line> {
  // To go on after an object, the parser is first led into the list, and past an item that stands for those before.
  const leadIn = offset === 0 ? '' : `{"${list}":[null`;
  const paths = [`$.${list}`, `$.${list}.*`];
  const parser = new JSONParser({ paths, keepStack: false, stringBufferSize: STRING_BUFFER_BYTES });
  const found: Line[] = [];
  let [tokenEnd, itemEnd, position] = [offset, offset, offset];
  let [needsHeader, isDone] = [offset === 0, false];
  parser.onToken = (token) => void (tokenEnd = offset + token.offset - leadIn.length + 1);
  parser.onValue = ({ value, parent, stack }) => {
    const isList = stack.length === 1;
    const document = isList ? parent : stack[1]?.value;
    if (needsHeader && isObject(document)) found.push({ record: { header: omit(document, [list]) }, end: 0 });
    needsHeader = false;
    if (isList) isDone = true;
    else if (isObject(value)) found.push({ record: value, end: (itemEnd = tokenEnd) });
  };

  parser.write(leadIn);
  for (const chunk of content.chunksFrom(offset, CHUNK_BYTES)) {
    const isSound = tryWrite(parser, chunk) && (position += chunk.length) - itemEnd <= MAX_LINE_BYTES;
    yield* found.splice(0);
    if (isDone) return;
    if (!isSound || parser.isEnded) return yield { record: undefined, end: content.stats.size };
  }
}

function tryWrite(parser: JSONParser, chunk: Buffer): boolean {
  try {
    parser.write(chunk);
    return true;
  } catch (error) {
    const isNotJson = error instanceof TokenizerError || error instanceof TokenParserError;
    if (isNotJson || hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) return false;
    throw error;
  }
}
