import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import {
  answerDrafts,
  idOf,
  modelOf,
  numberOf,
  promptDrafts,
  usageDrafts,
  type Fields,
} from '../opencode-core/messages.ts';
import { DATA, type MessageRead, type Tables } from '../opencode-core/tables.ts';
import { shellEscapeDrafts } from '../shell-escape.ts';
import { partsIn } from './content.ts';

const STOP_REASONS = new Map<unknown, string>([
  ['interrupted', 'interrupted'],
  ['failed', 'error'],
]);

/** The tables of version 2, where a message holds its own content. */
export const contentTables: Tables = {
  sessions: 'session_v2',
  messages: 'session_message',
  read(rows, { id }, inSubagent) {
    const [message] = rows.objects(`SELECT id, type, ${DATA} FROM session_message WHERE id = ?`, [id]);
    if (!message) return { drafts: [] };
    // Until a model call ends, its content is kept apart.
    const apart = rows.tables.has('session_part')
      ? rows.objects(`SELECT ${DATA} FROM session_part WHERE message_id = ? ORDER BY ordinal`, [id])
      : [];
    return readWhole(apart.length > 0 ? { ...message, content: apart } : message, inSubagent);
  },
};

/** The other types are what the agent tells the model itself, and switches that the next answer shows anyway. */
export function readWhole(message: Fields, inSubagent: boolean): MessageRead {
  const model = modelOf(message);
  const isOpen = numberOf(message.time, 'completed') === undefined;
  switch (message.type) {
    case 'user':
      return { drafts: promptDrafts(message, partsIn(message), inSubagent) };
    case 'assistant':
      return { drafts: answerDrafts(message, partsIn(message)), model, isAnswer: true, isOpen };
    case 'shell':
      return { drafts: shellDrafts(message), isOpen };
    case 'compaction':
      return { drafts: compactionDrafts(message), model, isOpen: message.status === 'running' };
    case 'idle': {
      const reason = STOP_REASONS.get(message.outcome);
      return { drafts: reason ? [{ id: idOf('stop', message), kind: 'stop', reason }] : [] };
    }
    default:
      return { drafts: [] };
  }
}

function shellDrafts(message: Fields): Draft[] {
  const [id = '', exit_code] = [fieldOf(message, 'id'), numberOf(message, 'exit')];
  const output = fieldOf(message.output, 'output');
  const tool = { id, name: 'shell', output, exit_code, failed: Boolean(exit_code) || undefined };
  return shellEscapeDrafts(id, fieldOf(message, 'command') ?? '', tool);
}

function compactionDrafts(message: Fields): Draft[] {
  if (message.status !== 'completed') return usageDrafts(message);
  const text = fieldOf(message, 'summary');
  return [
    { id: idOf('compaction', message), kind: 'compaction', reason: fieldOf(message, 'reason') },
    ...(text ? [{ id: idOf('notice', message), kind: 'notice', text }] : []),
    ...usageDrafts(message),
  ];
}
