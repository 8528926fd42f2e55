import { MAX_CONTENT_BYTES } from '../model/limits.ts';
import { builtin } from '../support/builtins.ts';

/** What stands in the place of an image that was given as base64. */
export function imageMarker(base64: string, mediaType?: string): string {
  const type = mediaType && /^[\w.+-]+\/[\w.+-]+$/.test(mediaType) ? `${mediaType}, ` : '';
  return `[image: ${type}${describe(Buffer.from(base64, 'base64'))}]`;
}

/** `text`, or a marker if it is too large to store. Redact it first: the hash must not confirm a guess at a secret. */
export function withinLimit(text: string): string {
  const fits = text.length * 3 <= MAX_CONTENT_BYTES || Buffer.byteLength(text) <= MAX_CONTENT_BYTES;
  return fits ? text : `[omitted: ${describe(Buffer.from(text))}]`;
}

function describe(bytes: Buffer): string {
  return `${bytes.length} bytes, sha256:${builtin('node:crypto').createHash('sha256').update(bytes).digest('hex')}`;
}
