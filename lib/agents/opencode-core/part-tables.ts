import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { answerDrafts, idOf, modelOf, numberOf, promptDrafts, type Fields } from './messages.ts';
import { DATA, type MessageRead, type MessageRow, type RowReader, type Tables } from './tables.ts';

/** Only a person's message grows large: it gets a diff of every file that its turn changed, which libra does not use. */
const MESSAGE = `SELECT id, iif(octet_length(data) < 1000000, data, '{"role":"user"}') AS data FROM message`;
const PARTS = `SELECT id, ${DATA} FROM part WHERE message_id = ? ORDER BY id`;

/** The tables of version 1, where each part of a message has a row of its own. */
export const partTables: Tables = {
  sessions: 'session',
  messages: 'message',
  read(rows, row, inSubagent) {
    const [message] = rows.objects(`${MESSAGE} WHERE id = ?`, [row.id]);
    if (!message || (message.role === 'user' && isRepeat(rows, row))) return { drafts: [] };
    return readMessage(message, rows.objects(PARTS, [row.id]), inSubagent);
  },
};

export function readMessage(message: Fields, parts: readonly Fields[], inSubagent: boolean): MessageRead {
  const model = modelOf(message);
  if (message.role === 'user') {
    const drafts = [...promptDrafts(message, parts, inSubagent), ...compactionDrafts(message, parts)];
    // The parts are written after their message.
    return { drafts, model, isOpen: parts.length === 0 };
  }
  const isOpen = numberOf(message.time, 'completed') === undefined;
  const whole = parts.filter(({ type, time }) => !isOpen || type === 'tool' || numberOf(time, 'end') !== undefined);
  return { drafts: [...answerDrafts(message, whole), ...stopDrafts(message)], model, isAnswer: true, isOpen };
}

function compactionDrafts(message: Fields, parts: readonly Fields[]): Draft[] {
  const part = parts.find(({ type }) => type === 'compaction');
  return part ? [{ id: idOf('compaction', message), kind: 'compaction', reason: part.auto ? 'auto' : 'manual' }] : [];
}

function stopDrafts(message: Fields): Draft[] {
  const error = fieldOf(message.error, 'name');
  // After an overflow the agent compacts and goes on.
  if (error === undefined || error === 'ContextOverflowError') return [];
  const reason = error === 'MessageAbortedError' ? 'interrupted' : 'error';
  return [{ id: idOf('stop', message), kind: 'stop', reason, at: numberOf(message.time, 'completed') }];
}

/** When a prompt overflows the context, the agent sums up what came before it and sends the prompt again itself. */
function isRepeat(rows: RowReader, { id, session_id, time_created }: MessageRow): boolean {
  const before = 'WHERE session_id = ? AND (time_created, id) < (?, ?) ORDER BY time_created DESC, id DESC LIMIT 1';
  const [previous] = rows.objects(`${MESSAGE} ${before}`, [session_id, time_created, id]);
  const request = previous?.summary === true && !previous.error ? fieldOf(previous, 'parentID') : undefined;
  return request !== undefined && rows.objects(PARTS, [request]).some(({ overflow }) => overflow === true);
}
