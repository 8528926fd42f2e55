import { hash } from 'node:crypto';
import type { AgentTraceEvent } from '../../model/event.ts';
import { markedRules } from '../../model/marker.ts';
import { titleOf } from '../../model/summary.ts';
import { compareText } from '../../support/collections.ts';
import { omit } from '../../support/fields.ts';
import { isObject } from '../../support/json.ts';

export const BODY_NAMES = ['text', 'input', 'output'] as const;
export type BodyName = (typeof BODY_NAMES)[number];

/** What is remembered of a redacted body in place of its content. */
export type BodyPrint = readonly [digest: string, length: number, markers: number];

/** A record without its bodies: enough to fold, count and match it. A prompt keeps its title as `text`. */
export interface Outline extends AgentTraceEvent {
  readonly bodies?: Partial<Record<BodyName, BodyPrint>>;
}

export function outlineOf(record: AgentTraceEvent): Outline {
  const { text, tool } = record;
  if (text === undefined && !tool) return record;
  const bodies: Partial<Record<BodyName, BodyPrint>> = {};
  if (text !== undefined) bodies.text = printOf(text.trim());
  if (tool?.input !== undefined) bodies.input = printOf(JSON.stringify(tool.input, withSortedKeys));
  if (tool?.output !== undefined) bodies.output = printOf(tool.output);
  const title = record.kind === 'prompt' && text !== undefined ? { text: titleOf(text) } : undefined;
  return Object.assign(without(record, BODY_NAMES), title, { bodies });
}

export function without<Record extends AgentTraceEvent>(record: Record, names: readonly BodyName[]): Record {
  const kept = omit(record, names.includes('text') ? ['text'] : []);
  return record.tool ? Object.assign(kept, { tool: omit(record.tool, names) }) : kept;
}

/**
 * Whether a body is worth storing beside those that its event already has. One witness may know a secret that the
 * other does not, so a body with fewer markers never is. A tool's input is stored once. Otherwise the transcript's
 * body replaces a hook's, and a witness replaces its own only by a longer one, as when a command was still running.
 */
export function isNewBody(name: BodyName, incoming: Outline, known: readonly Outline[]): boolean {
  const [digest, length = 0, markers = 0] = incoming.bodies?.[name] ?? [];
  return known.every(({ bodies, source, at }) => {
    const held = bodies?.[name];
    if (!held) return true;
    if (name === 'input' || digest === held[0] || markers < held[2]) return false;
    return source === incoming.source ? incoming.at > at && length > held[1] : incoming.source === 'transcript';
  });
}

function printOf(text: string): BodyPrint {
  return [hash('sha1', text, 'base64').slice(0, 16), text.length, markedRules(text).length];
}

/** The hook and the transcript do not agree on the order of an input's keys. */
function withSortedKeys(_: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
}
