import { hash } from 'node:crypto';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { turnEndedBy } from './branches.ts';
import type { Memory } from './memory.ts';

/** The session's name, or its pull request, from a record outside the conversation. */
export function labelDrafts(record: Record<string, unknown>, seq: number, memory: Memory): Draft[] {
  switch (record.type) {
    case 'custom-title':
      return nameDrafts(fieldOf(record, 'customTitle'), 'person', seq, memory);
    case 'ai-title':
      return nameDrafts(fieldOf(record, 'aiTitle'), 'agent', seq, memory);
    case 'summary': {
      // Early versions also write the summaries of other sessions into a file.
      const isOwn = turnEndedBy(fieldOf(record, 'leafUuid') ?? '', memory) !== undefined;
      return isOwn ? nameDrafts(fieldOf(record, 'summary'), 'agent', seq, memory) : [];
    }
    case 'pr-link': {
      const text = fieldOf(record, 'prUrl');
      const id = `pull-request:${fieldOf(record, 'prRepository') ?? ''}#${Number(record.prNumber) || `line${seq}`}`;
      return text ? [{ id, kind: 'pull-request', text }] : [];
    }
    default:
      return [];
  }
}

function nameDrafts(text: string | undefined, reason: string, seq: number, { names }: Memory): Draft[] {
  if (!text?.trim()) return [];
  // Two bytes tell a new name from the last one, and are too few to guess it by.
  const check = hash('sha1', text).slice(0, 4);
  if (names[reason] === check) return [];
  names[reason] = check;
  return [{ id: `title:${reason}:${seq}`, kind: 'title', reason, text }];
}
