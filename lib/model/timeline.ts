import { compareText } from '../support/collections.ts';
import { omit } from '../support/fields.ts';
import type { AgentTraceEvent } from './event.ts';
import { foldRecords } from './fold.ts';
import { withdrawnIn } from './withdrawal.ts';

export interface SessionEvent extends AgentTraceEvent {
  /** How many prompts a person had sent, this one included. */
  readonly turn: number;
  /** It is part of a turn that the person took back. */
  readonly withdrawn?: boolean;
}

/** How events with one time and position follow each other. Any other kind comes between `reply` and `usage`. */
const TIE_ORDER = new Map([
  ['session-start', -5],
  ['withdrawal', -4],
  ['prompt', -3],
  ['reasoning', -2],
  ['reply', -1],
  ['usage', 1],
  ['stop', 2],
  ['session-end', 3],
]);

/** A greater `seq` is a time in milliseconds. */
const LAST_LINE = 1e10;

/** A session's records as its events, in the order that they happened. */
export function timelineOf(records: readonly AgentTraceEvent[]): SessionEvent[] {
  const events = withModelUpdates(inOrder(foldRecords(records)));
  const withdrawn = withdrawnIn(events);
  let turn = 0;
  return events.map((event) => {
    if (event.kind === 'prompt') turn += 1;
    return Object.assign(omit(event), withdrawn.has(event) ? { turn, withdrawn: true } : { turn });
  });
}

/** By time, except that what a transcript holds keeps the transcript's order, even if the clock stepped back. */
function inOrder(events: readonly AgentTraceEvent[]): AgentTraceEvent[] {
  const latest = new Map<string, string>();
  return events
    .toSorted((a, b) => (a.seq ?? 0) - (b.seq ?? 0) || compareText(a.at, b.at))
    .map((event) => {
      if (event.seq === undefined) return { event, time: event.at };
      // A position that an older reader stored says nothing about the order of one that is a time.
      const thread = `${event.subagent} ${event.seq > LAST_LINE}`;
      const before = latest.get(thread) ?? '';
      const time = event.at > before ? event.at : before;
      latest.set(thread, time);
      return { event: event.undated ? { ...event, at: time } : event, time };
    })
    .sort((a, b) => compareText(a.time, b.time) || breakTie(a.event, b.event))
    .map(({ event }) => event);
}

function breakTie(a: AgentTraceEvent, b: AgentTraceEvent): number {
  const order = ({ kind }: AgentTraceEvent): number => TIE_ORDER.get(kind) ?? 0;
  const position = (event: AgentTraceEvent): number => event.seq ?? order(event) * 2 ** 50;
  return position(a) - position(b) || order(a) - order(b) || compareText(a.id, b.id);
}

/** No agent reports every change of model, so one is derived wherever the model differs from the event before. */
function withModelUpdates(events: readonly AgentTraceEvent[]): AgentTraceEvent[] {
  let current: string | undefined;
  return events.flatMap((event) => {
    const { v, id, session_id, agent, at, source, kind, model, subagent, calls } = event;
    // A total of calls may be a subagent's, and is of no one moment.
    if (model === undefined || subagent !== undefined || calls !== undefined) return [event];
    const previous = current;
    current = model.replace(/-\d{8}$/, '');
    if (previous === undefined || previous === current || kind === 'model-update') return [event];
    return [
      { v, id: `model:${id}`, session_id, agent, at, source, kind: 'model-update', model, reason: 'derived' },
      event,
    ];
  });
}
