import { isObject } from '../../support/json.ts';
import { fieldOf } from '../content.ts';

/** The kinds of record, other than messages, that may give no event. */
const QUIET =
  /^(?:(?:api|file-history|agent|tools|call|cost|worktree|marble|content|attribution|speculation)-|(?:attachment|system|progress|summary|queue-operation|last-prompt|(?:permission-)?mode|(?:custom|ai)-title|tag|pr-link|bridge-session|atis-latch)$)/;

const BLOCK = /^(?:text|image|document|(?:redacted_)?thinking|\w*tool_(?:use|result))$/;

export function isKnown(record: unknown): boolean {
  if (!isObject(record)) return false;
  if (record.type !== 'user' && record.type !== 'assistant') return QUIET.test(fieldOf(record, 'type') ?? '');
  const content = isObject(record.message) ? record.message.content : undefined;
  if (!Array.isArray(content)) return typeof content === 'string';
  return content.every((block) => BLOCK.test(fieldOf(block, 'type') ?? ''));
}
