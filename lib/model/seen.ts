import * as v from 'valibot';
import type { AgentTraceEvent } from './event.ts';

/** A value with the moment that it was seen, so that the first or last wins in whatever order events are counted. */
type Seen<Value> = [moment: string, value: Value];

export function seen<Value>(value: v.GenericSchema<Value>): v.OptionalSchema<v.GenericSchema<Seen<Value>>, undefined> {
  return v.optional(v.tuple([v.string(), value]));
}

export function momentOf({ at, seq }: AgentTraceEvent): string {
  return at + (seq === undefined ? '' : String(Math.floor(seq))).padStart(12, '0');
}

export function first<Value>(held: Seen<Value> | undefined, next: Seen<Value>): Seen<Value> {
  return held && held.join(' ') <= next.join(' ') ? held : next;
}

export function last<Value>(held: Seen<Value> | undefined, next: Seen<Value>): Seen<Value> {
  return held && held.join(' ') >= next.join(' ') ? held : next;
}
