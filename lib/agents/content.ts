import { imageMarker } from '../redact/content.ts';
import { isObject } from '../support/json.ts';

/** The text of a message or a tool's result: a string, a list of content blocks, or any other JSON. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (content === undefined || content === null) return '';
  return Array.isArray(content) ? content.map(blockText).join('\n') : JSON.stringify(content);
}

function blockText(block: unknown): string {
  if (!isObject(block)) return textOf(block);
  if (typeof block.text === 'string') return block.text;
  if (typeof block.image_url === 'string') return block.image_url;
  const source = isObject(block.source) ? block.source : block;
  const mediaType = source.media_type ?? source.mediaType ?? source.mimeType;
  const isEncoded = typeof source.data === 'string' && typeof mediaType === 'string';
  return isEncoded ? imageMarker(String(source.data), mediaType) : JSON.stringify(block);
}

/** The first of these fields that holds text. */
export function fieldOf(input: unknown, ...names: readonly string[]): string | undefined {
  if (!isObject(input)) return undefined;
  for (const name of names) {
    const value = input[name];
    if (typeof value === 'string') return value;
  }
  return undefined;
}

/** What to show for a call to a tool that libra does not know: its first piece of text. */
export function subjectOf(input: unknown): string {
  const values = isObject(input) ? Object.values(input) : [input];
  return values.find((value) => typeof value === 'string') ?? '';
}
