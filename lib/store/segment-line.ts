import { release } from '../git/object-reader.ts';
import type { SessionKey } from '../model/event.ts';
import { linesOf, MAX_SKIPPED_LINES } from '../model/record.ts';
import { Damage } from './damage.ts';
import type { TraceStore } from './trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import { isObject, tryParseJson } from '../support/json.ts';

/** One line of a segment. It need not be a record that this release can read, and stays as it is unless it is redacted. */
export interface SegmentLine {
  readonly text: string;
  /** Undefined unless the line is a JSON object. */
  readonly fields?: Readonly<Record<string, unknown>>;
}

/** Undefined for junk: a segment with so many lines that are not JSON objects that no reader gets to its end. */
export function parseLines(jsonl: Buffer): SegmentLine[] | undefined {
  const lines: SegmentLine[] = [];
  let junk = 0;
  for (const line of linesOf(jsonl)) {
    const text = line.toString();
    const value = tryParseJson(text);
    const fields = isObject(value) ? value : undefined;
    if (!fields && ++junk > MAX_SKIPPED_LINES) return undefined;
    if (text !== '') lines.push({ text, fields });
  }
  return lines;
}

export function lineOf(fields: object): SegmentLine {
  return { text: JSON.stringify(fields), fields: fields as SegmentLine['fields'] };
}

/** The lines of each segment. */
export function readLines(
  store: TraceStore,
  session: SessionKey,
  segments: readonly string[],
): Promise<SegmentLine[][]> {
  return mapConcurrently(segments, 16, (oid) => readSegmentLines(store, session, oid));
}

export async function readSegmentLines(store: TraceStore, session: SessionKey, oid: string): Promise<SegmentLine[]> {
  const blob = await store.blob(session, oid);
  const lines = parseLines(blob);
  release(blob);
  if (lines) return lines;
  throw new Damage(session, `segment ${oid.slice(0, 12)} has over ${MAX_SKIPPED_LINES} lines that are no records`);
}

export function eventIdOf({ fields }: SegmentLine): string | undefined {
  return typeof fields?.id === 'string' ? fields.id : undefined;
}

const IDENTIFYING_FIELDS = ['v', 'id', 'kind', 'source', 'at', 'ended_at', 'replaces', 'seq', 'provisional'];

/** A key made only of what no redaction changes, so a record has the same one before and after a scrub. */
export function keyOf({ fields = {} }: SegmentLine): string {
  const { text, tool, tokens } = fields;
  const bodies = [text, ...(isObject(tool) ? [tool.input, tool.output] : [])].map((body) => body !== undefined);
  const values = [
    ...IDENTIFYING_FIELDS.map((name) => fields[name]),
    ...(isObject(tokens) ? Object.values(tokens) : []),
  ];
  const size = Object.keys(fields).filter((name) => name !== 'guard' && name !== 'withheld').length;
  return JSON.stringify([values.map((value) => (typeof value === 'object' ? '' : value)), bodies, size]);
}
