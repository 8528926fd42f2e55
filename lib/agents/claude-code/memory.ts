import * as v from 'valibot';
import type { ReaderMemory } from '../jsonl/format.ts';
import { tryParse } from '../payload.ts';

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
  /** The ids of the first prompt, and of the one whose turn is under way. */
  firstPrompt: text,
  prompt: v.optional(v.string(), ''),
  /** Records name their parents. Some programs that write this format leave them all null. */
  isLinked: v.optional(v.boolean()),
  /** The latest records, each with the prompt of the turn that it goes on from. */
  latest: v.optional(v.array(v.tuple([v.string(), v.string()])), () => []),
  /** The same for the records that ended earlier turns, and for the prompts themselves. */
  turnEnds: v.optional(v.record(v.string(), v.string()), () => ({})),
});
export type Memory = v.InferOutput<typeof Memory>;

const parsed = new WeakMap<ReaderMemory, Memory>();

/** The reader's part of a cursor's memory, parsed once for all the records of a read. Changes to it are saved. */
export function memoryIn(saved: ReaderMemory): Memory {
  let memory = parsed.get(saved);
  if (!memory) {
    memory = tryParse(Memory, saved.reader) ?? v.parse(Memory, {});
    parsed.set(saved, (saved.reader = memory));
  }
  return memory;
}
