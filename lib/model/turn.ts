import { groupBy } from '../support/collections.ts';
import type { ToolCall } from './event.ts';
import type { SessionEvent } from './timeline.ts';
import type { ToolView } from './tool-view.ts';

/** A tool call, and what it did in terms that every agent shares. */
export interface Call {
  readonly event: SessionEvent;
  readonly tool: ToolCall;
  readonly view: ToolView;
}

/** One thing that happened in a turn. */
export type Step = Call | { readonly event: SessionEvent; readonly tool?: undefined };

/** A person's prompt, and all that followed it until the next one. */
export interface Turn {
  /** Turn 0 holds whatever came before the first prompt. */
  readonly number: number;
  readonly prompt?: SessionEvent;
  /** The person took it back, so the agent no longer knows of it. Its cost and its changes to files are real. */
  readonly withdrawn: boolean;
  /** A rewind or a revert took back its changes to files, and none has brought them back. */
  readonly undone: boolean;
  /** Everything in order, from the prompt on. The other fields are picked from these. */
  readonly steps: readonly Step[];
  /** What the agent itself said, without its subagents. */
  readonly replies: readonly SessionEvent[];
  readonly calls: readonly Call[];
  /** The files that it read or changed. */
  readonly files: readonly string[];
  /** One event for each model call. */
  readonly usage: readonly SessionEvent[];
  /** Usually one. A notice that wakes the agent after it has stopped leads to another. */
  readonly checkpoints: readonly SessionEvent[];
}

export type ViewTool = (agent: string, tool: ToolCall) => ToolView;

/** Whether a tool changed a file here. */
export function isEdit(step: Step): boolean {
  return step.tool !== undefined && !step.tool.failed && step.view.edits.length > 0;
}

/** A script that ends with an error has still done its earlier steps; one that was refused has not. */
export function hasRun({ failed, exit_code, output = '' }: ToolCall): boolean {
  return !failed || exit_code !== undefined || /^(?:Error: )?Exit code \d/.test(output);
}

export function turnsOf(timeline: readonly SessionEvent[], viewTool: ViewTool): Turn[] {
  const prompts = timeline.filter(({ kind }) => kind === 'prompt');
  const wasClockSetBack = prompts.some(({ at }, index) => at < (prompts[index - 1]?.at ?? at));
  const turnOf = wasClockSetBack ? turnByClock : turnOfCheckpoint;
  const checkpoints = groupBy(timeline.filter(isCheckpoint), (checkpoint) => turnOf(checkpoint, prompts));
  const undone = undoneCheckpoints(timeline);
  const stepOf = (event: SessionEvent): Step =>
    event.tool ? { event, tool: event.tool, view: viewTool(event.agent, event.tool) } : { event };
  return Array.from(
    groupBy(timeline, ({ turn }) => turn),
    ([number, events]) => {
      const steps = events.map(stepOf);
      const changing = checkpoints.get(number)?.filter(({ files }) => files?.length) ?? [];
      return {
        number,
        prompt: prompts[number - 1],
        withdrawn: prompts[number - 1]?.withdrawn === true,
        undone: changing.length > 0 && changing.every(({ id }) => undone.has(id)),
        steps,
        replies: events.filter(({ kind, subagent }) => kind === 'reply' && subagent === undefined),
        calls: steps.filter((step) => step.tool !== undefined),
        files: [...new Set(events.flatMap(({ files = [] }) => files))],
        usage: events.filter(({ kind }) => kind === 'usage'),
        checkpoints: checkpoints.get(number) ?? [],
      };
    },
  );
}

function undoneCheckpoints(timeline: readonly SessionEvent[]): Set<string> {
  const undone = new Set<string>();
  for (const { undoes = [], redoes = [] } of timeline.filter(({ kind }) => kind === 'rewind')) {
    for (const id of undoes) undone.add(id);
    for (const id of redoes) undone.delete(id);
  }
  return undone;
}

/** The id is checked because a trace may come from anyone, and libra prints the id in commands to run. */
function isCheckpoint({ kind, id }: SessionEvent): boolean {
  return kind === 'checkpoint' && /^\w[\w:-]{0,79}$/.test(id);
}

/**
 * A prompt that cuts a turn short also ends that turn's checkpoint. The transcript and the hook time that prompt a
 * little apart, so the checkpoint can sort after it. It then belongs to the prompt that is nearer to its start.
 */
function turnOfCheckpoint(
  { turn, reason, at, started_at = at }: SessionEvent,
  prompts: readonly SessionEvent[],
): number {
  const distance = (prompt: SessionEvent | undefined): number =>
    prompt ? Math.abs(Date.parse(prompt.at) - Date.parse(started_at)) : Infinity;
  return reason === 'no-stop' && distance(prompts[turn - 2]) < distance(prompts[turn - 1]) ? turn - 1 : turn;
}

/**
 * After the clock is set back, prompts keep the transcript's order while checkpoints sort by time, so a checkpoint's
 * place says nothing. It belongs to the prompt whose time is the closest before its own.
 */
function turnByClock({ at, turn }: SessionEvent, prompts: readonly SessionEvent[]): number {
  const earlier = prompts.filter((prompt) => prompt.at < at);
  return earlier.length === 0 ? turn : earlier.reduce((a, b) => (b.at > a.at ? b : a)).turn;
}
