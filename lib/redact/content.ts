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

const IMAGE_TYPES: readonly (readonly [start: string, type: string])[] = [
  ['iVBORw0KGgo', 'image/png'],
  ['/9j/', 'image/jpeg'],
  ['R0lGOD', 'image/gif'],
  ['UklGR', 'image/webp'],
];

/** Smaller images, such as an icon in a style sheet, are part of the code around them. */
const SMALLEST_IMAGE = 1024;

/** Puts a marker in the place of a string that is an image in base64, and of each image in a `data:` URL. */
export function withoutImages(text: string): string {
  if (text.length < 64) return text;
  const type = IMAGE_TYPES.find(([start]) => text.startsWith(start))?.[1];
  if (type && !/[^A-Za-z\d+/=\r\n]/.test(text)) return imageMarker(text, type);
  if (!text.includes(';base64,')) return text;
  return text.replace(
    /data:(image\/[\w.+-]{1,40});base64,([A-Za-z\d+/]+={0,2})/g,
    (url, mediaType: string, data: string) =>
      url === text || data.length >= SMALLEST_IMAGE ? imageMarker(data, mediaType) : url,
  );
}
