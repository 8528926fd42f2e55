import * as v from 'valibot';
import type { Infer } from './schema.ts';
import { gistOf } from './gist.ts';
import type { SessionEvent } from './timeline.ts';
import type { Turn } from './turn.ts';

/** What is listed of a turn. */
export const Checkpoint = v.object({
  id: v.string(),
  session_id: v.string(),
  agent: v.string(),
  turn: v.number(),
  started_at: v.string(),
  at: v.string(),
  /** The start of the turn's prompt. */
  title: v.string(),
  files: v.array(v.string()),
  more_files: v.number(),
  inexact: v.array(v.string()),
  undone: v.boolean(),
});
export type Checkpoint = Infer<typeof Checkpoint>;

export function checkpointOf({ number: turn, prompt, undone }: Turn, event: SessionEvent): Checkpoint {
  const { id, session_id, agent, at, started_at = at, files = [], more_files = 0, inexact = [] } = event;
  const title = gistOf(prompt?.text ?? '');
  return { id, session_id, agent, turn, started_at, at, title, files, more_files, inexact, undone };
}
