import * as v from 'valibot';
import { isObject, nestsDeeperThan, tryParseJson } from '../support/json.ts';
import { AgentTraceEvent, FORMAT_VERSION, type SessionKey } from './event.ts';
import { MAX_NESTING } from './limits.ts';

/** Room for the levels that a record adds around a tool's input. */
const MAX_RECORD_NESTING = MAX_NESTING + 8;
/** A segment is read no further once so many of its lines are not records. */
export const MAX_SKIPPED_LINES = 10_000;
/** After so many skipped lines, only one with a new kind of fault is listed. */
const MAX_LISTED_LINES = 10;
/** The fields that every record has take more bytes than this. */
const SHORTEST_RECORD = 80;
const NEWLINE = 0x0a;

export interface ParsedRecords {
  readonly records: AgentTraceEvent[];
  /** Why lines were skipped, with no part of their content. */
  readonly problems: string[];
}

/**
 * Reads JSONL that may come from anyone. A line that is not a record of this session is reported and skipped.
 * Parsing a bad line costs far more than a good one, so junk is told by cheap tests, and too much of it ends the reading.
 */
export function parseRecords(jsonl: Buffer, session: SessionKey): ParsedRecords {
  const records: AgentTraceEvent[] = [];
  const problems: string[] = [];
  const faults = new Set<string>();
  let [number, skipped] = [0, 0];
  for (const line of linesOf(jsonl)) {
    if (number++ - records.length === MAX_SKIPPED_LINES) {
      problems.push(`line ${number} and the rest are skipped, after ${MAX_SKIPPED_LINES} lines that are no records`);
      return { records, problems };
    }
    const isListed = skipped < MAX_LISTED_LINES;
    const mayBeRecord = (isListed || line.length >= SHORTEST_RECORD) && line.includes('"v"');
    const value = mayBeRecord ? tryParseJson(line.toString()) : undefined;
    if (isRecord(value) && value.session_id === session.id && value.agent === session.agent) records.push(value);
    else if (line.length > SHORTEST_RECORD || line.toString().trim() !== '') {
      const fault = problemWith(value);
      if (isListed || !faults.has(fault)) problems.push(`line ${number} ${fault}`);
      faults.add(fault);
      skipped++;
    }
  }
  if (skipped > problems.length) problems.push(`${skipped} lines in all are skipped`);
  return { records, problems };
}

/** The lines one at a time, so that junk is never split or decoded as a whole. */
export function* linesOf(jsonl: Buffer): Generator<Buffer, void> {
  for (let start = 0; start < jsonl.length;) {
    const newline = jsonl.indexOf(NEWLINE, start);
    const end = newline < 0 ? jsonl.length : newline;
    yield jsonl.subarray(start, end);
    start = end + 1;
  }
}

export function formatRecords(records: readonly AgentTraceEvent[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function isNewerFormat(value: unknown): boolean {
  return isObject(value) && typeof value.v === 'number' && value.v > FORMAT_VERSION;
}

function isRecord(value: unknown): value is AgentTraceEvent {
  return isObject(value) && v.is(AgentTraceEvent, value) && !nestsDeeperThan(value, MAX_RECORD_NESTING);
}

function problemWith(value: unknown): string {
  if (isNewerFormat(value)) return 'was written by a newer libra; upgrade to read it';
  return isRecord(value) ? 'belongs to another session' : 'is not a valid record';
}
