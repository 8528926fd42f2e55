import * as v from 'valibot';
import type { Draft } from '../agent.ts';

// An undo first only marks a message, and can be redone. The next prompt deletes that message and all after it.

export const UndoMemory = v.object({
  /** The ids of the prompts that have been read and were still there, in order. */
  prompts: v.array(v.string()),
  /** The prompt at which an undo was marked. */
  marked: v.optional(v.string()),
});
export type UndoMemory = v.InferOutput<typeof UndoMemory>;

/** Tells of an undo that has become final, or was redone, since the last read. `at` is when the session went on. */
export function settleUndo(
  memory: UndoMemory,
  { undone, at }: { readonly undone: string | null; readonly at: number },
  exists: (id: string) => boolean,
): Draft[] {
  const { prompts, marked } = memory;
  const [deleted] = prompts.splice(prompts.findLastIndex(exists) + 1);
  if (deleted === undefined && (marked === undefined || marked === undone)) return [];
  memory.marked = undefined;
  if (deleted === undefined)
    return [{ id: `redo:${at}`, kind: 'withdrawal', after_prompt: `prompt:${prompts.at(-1)}`, at }];
  return [{ id: `withdrawal:${deleted}`, kind: 'withdrawal', from_prompt: `prompt:${deleted}`, at }];
}

/** Tells of an undo that has been marked since the last read. */
export function markUndo(memory: UndoMemory, undone: string | null, at: number): Draft[] {
  if (undone === null || undone === memory.marked || !memory.prompts.includes(undone)) return [];
  memory.marked = undone;
  return [{ id: `undo:${at}`, kind: 'withdrawal', from_prompt: `prompt:${undone}`, at }];
}
