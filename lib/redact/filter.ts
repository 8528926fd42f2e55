import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import { LibraError } from '../model/errors.ts';
import { MAX_PAYLOAD_BYTES } from '../model/limits.ts';
import { markedRules } from '../model/marker.ts';
import type { Redactor } from './redactor.ts';

export interface Filtered {
  readonly bytes: Buffer;
  /** How many markers the output holds. */
  readonly redactions: number;
}

/** Redacts a stream. It is read whole, since a secret may be known by a line far above it. */
export async function redactStream(input: Readable, redactor: Redactor): Promise<Filtered> {
  const bytes = await readAll(input);
  if (['fffe', 'feff'].includes(bytes.toString('hex', 0, 2))) {
    throw new LibraError('bad-input', 'the input is UTF-16, in which no secret would be found', {
      hint: 'Convert it first: iconv -f UTF-16 -t UTF-8 FILE | libra redact',
    });
  }
  // Latin-1 gives every byte back as it came, which UTF-8 does only for valid text.
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = redactor.text(bytes.toString(encoding));
  return { bytes: Buffer.from(text, encoding), redactions: markedRules(text).length };
}

async function readAll(input: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_PAYLOAD_BYTES) {
      throw new LibraError('too-large', `the input is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MiB`, {
        hint: 'Cut it into parts, for example with `split -l 100000`, and redact each.',
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
