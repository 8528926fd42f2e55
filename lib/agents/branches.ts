import * as v from 'valibot';
import type { Draft } from './agent.ts';
import { fieldOf } from './content.ts';

// For transcripts in which each record names its parent. After a rewind, or an edit of an earlier prompt, the next
// prompt hangs from an earlier turn. Real files also name parents that they lack, so only a parent that is known shows
// a withdrawal.

/** The parent of a record that starts the conversation, or starts it again. */
export const ROOT = '';

/** The part of a reader's memory that follows the tree. */
export const branchFields = {
  /** The ids of the first prompt, and of the one whose turn is under way. */
  firstPrompt: v.optional(v.string()),
  prompt: v.optional(v.string(), ''),
  /** The latest records, each with the prompt of the turn that it goes on from. */
  latest: v.optional(v.array(v.tuple([v.string(), v.string()])), () => []),
  /** The same for the records that ended earlier turns, and for the prompts themselves. */
  turnEnds: v.optional(v.record(v.string(), v.string()), () => ({})),
};
type BranchMemory = v.InferOutput<v.ObjectSchema<typeof branchFields, undefined>>;

export interface TreeRecord {
  readonly id: string;
  readonly parent: string | undefined;
  /** It belongs to the turn under way, whatever it hangs from. */
  readonly staysInTurn?: boolean;
}

/**
 * Notes a record of the main conversation, and gives its drafts after any withdrawal that it shows. A later branch can
 * start at one of a turn's last `reach` records.
 */
export function withWithdrawal(record: TreeRecord, drafts: Draft[], memory: BranchMemory, reach = 6): Draft[] {
  const { id, parent, staysInTurn } = record;
  const prompt = drafts.find(({ kind }) => kind === 'prompt')?.id;
  const earlier = staysInTurn || parent === undefined ? undefined : turnEndedBy(parent, memory);
  const turn = earlier ?? memory.prompt;
  const remember = (owner: string): void => {
    if (memory.latest.push([id, owner]) > reach) memory.latest.shift();
  };
  if (!isMessage(drafts) || turnEndedBy(id, memory) !== undefined) {
    remember(turn);
    return drafts;
  }

  const point = turn === '' ? { from_prompt: memory.firstPrompt } : { after_prompt: turn };
  const withdrawal =
    turn === memory.prompt ? [] : [{ id: `withdrawal:${id}`, kind: 'withdrawal', at: drafts[0]?.at, ...point }];
  if (prompt !== undefined) {
    for (const [recent, owner] of memory.latest.splice(0)) memory.turnEnds[recent] = owner;
    if (parent) memory.turnEnds[parent] = turn;
    memory.turnEnds[id] = prompt;
    memory.firstPrompt ??= prompt;
  }
  memory.prompt = prompt ?? turn;
  remember(memory.prompt);
  return [...withdrawal, ...drafts];
}

/** Whether a record's drafts are a message to the model, which is where a withdrawal shows. */
export function isMessage(drafts: readonly Draft[]): boolean {
  return drafts[0]?.kind === 'notice' || drafts.some(({ kind }) => kind === 'prompt');
}

/** The id of the prompt whose turn this record is known to end: empty before the first prompt. */
export function turnEndedBy(record: string, { latest, turnEnds }: BranchMemory): string | undefined {
  return record === ROOT ? '' : (latest.findLast(([id]) => id === record)?.[1] ?? fieldOf(turnEnds, record));
}
