import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import type { Memory } from './memory.ts';

// Each record names its parent. After `/rewind`, or an edit of an earlier prompt, the next prompt hangs from the end of
// an earlier turn. Real files also name parents that they lack, so only a parent that is known shows a withdrawal.

/** How many of a turn's last records are remembered. A later branch starts at one of them. */
const TURN_END_RECORDS = 6;

/** Notes a record of the main conversation, and gives its drafts after any withdrawal that it shows. */
export function withWithdrawal(record: Record<string, unknown>, drafts: Draft[], memory: Memory): Draft[] {
  const { uuid, parentUuid } = record;
  if (typeof uuid !== 'string') return drafts;
  const prompt = drafts.find(({ kind }) => kind === 'prompt')?.id;
  const parent = typeof parentUuid === 'string' ? parentUuid : undefined;
  const isMessage = prompt !== undefined || drafts[0]?.kind === 'notice';
  const from = parent ?? (prompt && parentUuid === null ? `start of ${fieldOf(record, 'sessionId')}` : undefined);
  // The model's replies and the results of its calls belong to the turn under way, whatever they hang from.
  const isWork = record.type === 'assistant' || (drafts.length > 0 && !isMessage);
  if (parent !== undefined) memory.isLinked = true;
  const earlier = isWork || from === undefined || !memory.isLinked ? undefined : turnEndedBy(from, memory);
  const turn = earlier ?? memory.prompt;
  if (!isMessage || turnEndedBy(uuid, memory) !== undefined) {
    remember(uuid, turn, memory);
    return drafts;
  }

  const point = turn === '' ? { from_prompt: memory.firstPrompt } : { after_prompt: turn };
  const withdrawal =
    turn === memory.prompt ? [] : [{ id: `withdrawal:${uuid}`, kind: 'withdrawal', at: drafts[0]?.at, ...point }];
  if (prompt !== undefined) {
    for (const [id, owner] of memory.latest.splice(0)) memory.turnEnds[id] = owner;
    if (from !== undefined) memory.turnEnds[from] = turn;
    memory.turnEnds[uuid] = prompt;
    memory.firstPrompt ??= prompt;
  }
  memory.prompt = prompt ?? turn;
  remember(uuid, memory.prompt, memory);
  return [...withdrawal, ...drafts];
}

/** The id of the prompt whose turn this record is known to end: empty before the first prompt. */
export function turnEndedBy(uuid: string, { latest, turnEnds }: Memory): string | undefined {
  return latest.findLast(([id]) => id === uuid)?.[1] ?? fieldOf(turnEnds, uuid);
}

function remember(uuid: string, turn: string, { latest }: Memory): void {
  if (latest.push([uuid, turn]) > TURN_END_RECORDS) latest.shift();
}
