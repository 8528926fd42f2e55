import * as v from 'valibot';
import { branchFields } from '../branches.ts';
import { memoryOpener } from '../jsonl/memory.ts';

const text = v.optional(v.string());

const Memory = v.object({
  /** Claude Code's id for the turn. */
  turn: text,
  /** Where the session was last started or resumed, and where its latest reply or tool call left it. */
  project: text,
  folder: text,
  /** The id and size of the latest usage. */
  usage: text,
  /** The model of the call outside the conversation that is under way. */
  sideModel: text,
  /** The last message was the caveat that comes before a command that Claude Code runs itself. */
  isLocal: v.optional(v.boolean()),
  /** The subagent whose first message has been read, and whether it does a chore. */
  subagent: v.optional(v.object({ id: v.string(), isChore: v.boolean() })),
  /** By who gave it, a short hash of the session's name, which Claude Code writes again after every turn. */
  names: v.optional(v.record(v.string(), v.string()), () => ({})),
  /** Records name their parents. Some programs that write this format leave them all null. */
  isLinked: v.optional(v.boolean()),
  ...branchFields,
});
export type Memory = v.InferOutput<typeof Memory>;

export const memoryIn = memoryOpener(Memory);
