import type { SessionKey } from '../../../model/event.ts';
import type { TraceStore } from '../../../store/trace-store.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { isObject, tryParseJson } from '../../../support/json.ts';
import { textOf } from '../version.ts';

/** One line of a segment. It need not be a record that this release can read, and stays as it is unless it is redacted. */
export interface Line {
  readonly text: string;
  /** Undefined unless the line is a JSON object. */
  readonly fields?: Readonly<Record<string, unknown>>;
}

export function parseLines(jsonl: string): Line[] {
  return jsonl.split('\n').flatMap((text) => {
    const value = tryParseJson(text);
    return text === '' ? [] : { text, fields: isObject(value) ? value : undefined };
  });
}

export function lineOf(fields: object): Line {
  return { text: JSON.stringify(fields), fields: fields as Line['fields'] };
}

/** The lines of each segment. */
export function readLines(store: TraceStore, session: SessionKey, segments: readonly string[]): Promise<Line[][]> {
  return mapConcurrently(segments, 16, async (oid) => parseLines(await textOf(store, session, oid)));
}

export function eventOf({ fields }: Line): string | undefined {
  return typeof fields?.id === 'string' ? fields.id : undefined;
}

const PLACING = ['v', 'id', 'kind', 'source', 'at', 'ended_at', 'replaces', 'seq', 'provisional'];

/** Tells records apart by all that no redaction changes, so a record has the same key before and after a scrub. */
export function keyOf({ fields = {} }: Line): string {
  const { text, tool, tokens } = fields;
  const bodies = [text, ...(isObject(tool) ? [tool.input, tool.output] : [])].map((body) => body !== undefined);
  const values = [...PLACING.map((name) => fields[name]), ...(isObject(tokens) ? Object.values(tokens) : [])];
  const size = Object.keys(fields).filter((name) => name !== 'guard').length;
  return JSON.stringify([values.map((value) => (typeof value === 'object' ? '' : value)), bodies, size]);
}
