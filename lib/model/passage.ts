import * as v from 'valibot';
import type { Infer } from './schema.ts';
import type { SessionEvent } from './timeline.ts';

/** A stretch of a session's text that a search can find, and where it stands. */
export const Passage = v.object({
  event_id: v.string(),
  kind: v.string(),
  field: v.picklist(['text', 'input', 'output']),
  turn: v.number(),
  at: v.string(),
  tool: v.optional(v.string()),
  subagent: v.optional(v.string()),
  text: v.string(),
});
export type Passage = Infer<typeof Passage>;

export function passageOf(event: SessionEvent, field: Passage['field'], text: string): Passage {
  const { id, kind, turn, at, tool, subagent } = event;
  return { event_id: id, kind, field, turn, at, tool: tool?.name, subagent, text };
}

/** All the text of an event. A checkpoint has none, since its diff repeats the turn's edits. */
export function passagesOf(event: SessionEvent): Passage[] {
  const { kind, text, tool } = event;
  if (kind === 'checkpoint' || (!text && !tool)) return [];
  const bodies = [
    ['text', text],
    ['input', valuesIn(tool?.input).join('\n')],
    ['output', tool?.output],
  ] as const;
  return bodies.flatMap(([field, body]) => (body ? passageOf(event, field, body) : []));
}

/** A tool's input as the text that was in it, with no JSON quoting to get in a search's way. */
function valuesIn(input: unknown): string[] {
  if (typeof input === 'string') return [input];
  return typeof input === 'object' && input !== null ? Object.values(input).flatMap(valuesIn) : [];
}
