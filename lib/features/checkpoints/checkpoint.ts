import type { SessionEvent } from '../../model/timeline.ts';
import { titleOf } from '../../model/summary.ts';
import type { SavedState } from '../../snapshots/store/records.ts';

/** What is listed of a turn, or of the work tree as a rewind found it, which belongs to no session's trace. */
export interface Checkpoint {
  readonly id: string;
  readonly session_id: string | null;
  readonly agent: string | null;
  readonly turn: number | null;
  readonly started_at: string;
  readonly at: string;
  /** The start of the turn's prompt. */
  readonly title: string;
  readonly files: readonly string[];
  readonly more_files: number;
  readonly inexact: readonly string[];
}

/** A trace may come from anyone, and an id is printed in commands to run. */
export function isCheckpoint({ kind, id }: Pick<SessionEvent, 'kind' | 'id'>): boolean {
  return kind === 'checkpoint' && /^\w[\w:-]{0,79}$/.test(id);
}

/**
 * The prompt of a checkpoint's turn. A transcript and a hook time one prompt a little apart, so the next prompt
 * can seem to come before the end of a turn that it cut short.
 */
function promptOf(checkpoint: SessionEvent, prompts: readonly SessionEvent[]): SessionEvent | undefined {
  const start = Date.parse(checkpoint.started_at ?? checkpoint.at);
  const distance = (prompt: SessionEvent | undefined): number =>
    prompt ? Math.abs(Date.parse(prompt.at) - start) : Infinity;
  const [previous, latest] = [prompts[checkpoint.turn - 2], prompts[checkpoint.turn - 1]];
  return checkpoint.reason === 'no-stop' && distance(previous) < distance(latest) ? previous : latest;
}

/** Oldest first. */
export function checkpointsOf(events: readonly SessionEvent[]): Checkpoint[] {
  const prompts = events.filter(({ kind }) => kind === 'prompt');
  return events.filter(isCheckpoint).map((event) => {
    const { id, session_id, agent, at, started_at = at, files = [], more_files = 0, inexact = [] } = event;
    const prompt = promptOf(event, prompts);
    return {
      id,
      session_id,
      agent,
      turn: prompt?.turn ?? 0,
      started_at,
      at,
      title: titleOf(prompt?.text ?? ''),
      files,
      more_files,
      inexact,
    };
  });
}

export function savedCheckpoint({ id, at, rewound, files }: SavedState): Checkpoint {
  const title = `Saved before the rewind to ${rewound}`;
  return {
    id,
    session_id: null,
    agent: null,
    turn: null,
    started_at: at,
    at,
    title,
    files,
    more_files: 0,
    inexact: [],
  };
}
