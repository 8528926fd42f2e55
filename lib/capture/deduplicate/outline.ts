import { hash } from 'node:crypto';
import * as v from 'valibot';
import { findAgent } from '../../agents/registry.ts';
import { AgentTraceEvent } from '../../model/event.ts';
import { byRank } from '../../model/fold.ts';
import { headingText } from '../../model/heading.ts';
import { markedRules } from '../../model/marker.ts';
import { omit } from '../../support/fields.ts';
import { isObject } from '../../support/json.ts';

export const BODY_NAMES = ['text', 'input', 'output'] as const;
export type BodyName = (typeof BODY_NAMES)[number];

/** What is remembered of a redacted body in place of its content. */
type BodyDigest = readonly [hash: string, length: number, markers: number];

/** A record without its bodies: enough to fold, count and match it. `text` is only what a heading needs. */
export interface Outline extends AgentTraceEvent {
  readonly bodies?: Partial<Record<BodyName, BodyDigest>>;
  /** A hash of the agent's `callKey`, if it has one. */
  readonly call?: string;
}

const SavedOutline = v.object({
  ...AgentTraceEvent.entries,
  call: v.optional(v.string()),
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
  const heading = text === undefined ? undefined : headingText(record);
  const key = tool?.input === undefined ? undefined : findAgent(record.agent)?.callKey?.(tool);
  return Object.assign(without(record, BODY_NAMES), omit({ text: heading, bodies, call: key && digestOf(key)[0] }));
}

export function without<Record extends AgentTraceEvent>(record: Record, names: readonly BodyName[]): Record {
  const kept = omit(record, names.includes('text') ? ['text'] : []);
  return record.tool ? Object.assign(kept, { tool: omit(record.tool, names) }) : kept;
}

/**
 * Whether a body is worth storing beside those that its event already has. One with fewer redaction markers never is,
 * because it may show a secret that the earlier one hides. A tool's input is stored once, unless the witnesses word it
 * differently. Otherwise the transcript's body replaces a hook's, and between two of the same source the later wins if it is longer, as a command's output grows.
 * A newer reader corrects an older one's body, unless that hides a secret, which may no longer be known.
 */
export function isNewBody(name: BodyName, incoming: Outline, known: readonly Outline[]): boolean {
  const [digest, length = 0, markers = 0] = incoming.bodies?.[name] ?? [];
  const holders = known.filter(({ bodies }) => bodies?.[name]);
  const [current] = holders.toSorted(byRank);
  if (current && isOutdatedBy(incoming, current)) {
    return digest !== current.bodies?.[name]?.[0] && holders.every(({ bodies }) => !bodies?.[name]?.[2]);
  }
  return holders.every(({ bodies, source, at }) => {
    const held = bodies?.[name];
    if (!held || (name === 'input' && !incoming.call) || digest === held[0] || markers < held[2]) return false;
    return source === incoming.source ? incoming.at > at && length > held[1] : incoming.source === 'transcript';
  });
}

/** Whether `held` is from an older reader of the transcript than `incoming` is. */
export function isOutdatedBy(incoming: Outline, held: Outline): boolean {
  return held.source === 'transcript' && (held.reader ?? 0) < (incoming.reader ?? 0);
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
