import type { Draft } from '../agent.ts';
import { isMessage, withWithdrawal } from '../branches.ts';
import { fieldOf } from '../content.ts';
import type { Memory } from './memory.ts';

/** Places a record of the main conversation in its tree, and gives its drafts after any withdrawal that it shows. */
export function inTree(record: Record<string, unknown>, drafts: Draft[], memory: Memory): Draft[] {
  const { uuid: id, parentUuid } = record;
  if (typeof id !== 'string') return drafts;
  if (typeof parentUuid === 'string') memory.isLinked = true;
  // A file may begin with another session's records, so each session has a start of its own.
  const isStart = parentUuid === null && drafts.some(({ kind }) => kind === 'prompt');
  const parent = isStart ? `start of ${fieldOf(record, 'sessionId')}` : fieldOf(record, 'parentUuid') || undefined;
  const isWork = record.type === 'assistant' || (drafts.length > 0 && !isMessage(drafts));
  return withWithdrawal({ id, parent, staysInTurn: isWork || !memory.isLinked }, drafts, memory);
}
