import { hash } from 'node:crypto';
import * as v from 'valibot';
import { AgentTraceEvent } from '../../model/event.ts';
import { markedRules } from '../../model/marker.ts';
import { titleOf } from '../../model/summary.ts';
import { omit } from '../../support/fields.ts';
import { isObject } from '../../support/json.ts';

export const BODY_NAMES = ['text', 'input', 'output'] as const;
export type BodyName = (typeof BODY_NAMES)[number];

/** What is remembered of a redacted body in place of its content. */
type BodyDigest = readonly [hash: string, length: number, markers: number];

/** A record without its bodies: enough to fold, count and match it. A prompt keeps its title as `text`. */
export interface Outline extends AgentTraceEvent {
  readonly bodies?: Partial<Record<BodyName, BodyDigest>>;
}

const SavedOutline = v.object({
  ...AgentTraceEvent.entries,
  bodies: v.optional(v.record(v.picklist(BODY_NAMES), v.tuple([v.string(), v.number(), v.number()]))),
});

export function isOutline(value: unknown): value is Outline {
  return v.is(SavedOutline, value);
}

export function outlineOf(record: AgentTraceEvent): Outline {
  const { text, tool } = record;
  if (text === undefined && !tool) return record;
  const bodies: Partial<Record<BodyName, BodyDigest>> = {};
  if (text !== undefined) bodies.text = digestOf(text.trim());
  if (tool?.input !== undefined) bodies.input = digestOf(JSON.stringify(withSortedKeys(tool.input)));
  if (tool?.output !== undefined) bodies.output = digestOf(tool.output);
  const title = record.kind === 'prompt' && text !== undefined ? { text: titleOf(text) } : undefined;
  return Object.assign(without(record, BODY_NAMES), title, { bodies });
}

export function without<Record extends AgentTraceEvent>(record: Record, names: readonly BodyName[]): Record {
  const kept = omit(record, names.includes('text') ? ['text'] : []);
  return record.tool ? Object.assign(kept, { tool: omit(record.tool, names) }) : kept;
}

/**
 * Whether a body is worth storing beside those that its event already has. One with fewer redaction markers never is,
 * because it may show a secret that the earlier one hides. A tool's input is stored once. Otherwise the transcript's
 * body replaces a hook's, and between two of the same source the later wins if it is longer, as a command's output grows.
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

function digestOf(text: string): BodyDigest {
  return [hash('sha1', text, 'base64').slice(0, 16), text.length, markedRules(text).length];
}

/** The hook and the transcript do not agree on the order of an input's keys. */
function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}
