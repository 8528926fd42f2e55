import type { SessionKey } from '../../../model/event.ts';
import type { TraceStore } from '../../../store/trace-store.ts';
import { mapConcurrently } from '../../../support/collections.ts';
import { isObject, tryParseJson } from '../../../support/json.ts';

/** One line of a segment. It need not be a record that this release can read, and stays as it is unless it is redacted. */
export interface SegmentLine {
  readonly text: string;
  /** Undefined unless the line is a JSON object. */
  readonly fields?: Readonly<Record<string, unknown>>;
}

export function parseLines(jsonl: string): SegmentLine[] {
  return jsonl.split('\n').flatMap((text) => {
    const value = tryParseJson(text);
    return text === '' ? [] : { text, fields: isObject(value) ? value : undefined };
  });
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
  return mapConcurrently(segments, 16, async (oid) => parseLines(await store.text(session, oid)));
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
  const size = Object.keys(fields).filter((name) => name !== 'guard').length;
  return JSON.stringify([values.map((value) => (typeof value === 'object' ? '' : value)), bodies, size]);
}
