import type { Draft } from '../agent.ts';
import { turnEndedBy } from '../branches.ts';
import { fieldOf } from '../content.ts';
import { shortCheck } from '../jsonl/check.ts';
import type { Memory } from './memory.ts';
import { costDrafts } from './usage.ts';

/** The session's name, its pull request or its cost, from a record outside the conversation. */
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
    case 'cost-state':
      return costDrafts(record, seq);
    default:
      return [];
  }
}

function nameDrafts(text: string | undefined, reason: string, seq: number, { names }: Memory): Draft[] {
  if (!text?.trim()) return [];
  const check = shortCheck(text);
  if (names[reason] === check) return [];
  names[reason] = check;
  return [{ id: `title:${reason}:${seq}`, kind: 'title', reason, text }];
}
