import type { SessionEvent } from '../../model/timeline.ts';
import type { Turn } from '../../model/turn.ts';

export type Field = 'text' | 'input' | 'output';

/** Where a passage of text stands in its session. */
export interface Location {
  readonly event_id: string;
  readonly kind: string;
  readonly field: Field;
  readonly turn: number;
  readonly at: string;
  readonly tool?: string;
  readonly subagent?: string;
}

export interface Hit {
  readonly location: Location;
  readonly match: RegExpExecArray;
}

/** The first match in each passage that has one. */
export function findHits(turns: readonly Turn[], pattern: RegExp): Hit[] {
  return turns.flatMap(({ steps }) => steps.flatMap(({ event }) => hitsIn(event, pattern)));
}

function hitsIn({ id, kind, turn, at, text, tool, subagent }: SessionEvent, pattern: RegExp): Hit[] {
  // A checkpoint's diff repeats the turn's edits.
  if (kind === 'checkpoint' || (!text && !tool)) return [];
  const bodies = [
    ['text', text],
    ['input', valuesIn(tool?.input).join('\n')],
    ['output', tool?.output],
  ] as const;
  return bodies.flatMap(([field, body]) => {
    const match = body ? pattern.exec(body) : null;
    return match ? { location: { event_id: id, kind, field, turn, at, tool: tool?.name, subagent }, match } : [];
  });
}

/** A tool's input as the text that was in it, with no JSON quoting to get in a search's way. */
function valuesIn(input: unknown): string[] {
  if (typeof input === 'string') return [input];
  return typeof input === 'object' && input !== null ? Object.values(input).flatMap(valuesIn) : [];
}
