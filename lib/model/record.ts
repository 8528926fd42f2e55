import * as v from 'valibot';
import { isObject, nestsDeeperThan, tryParseJson } from '../support/json.ts';
import { AgentTraceEvent, FORMAT_VERSION, type SessionKey } from './event.ts';
import { MAX_NESTING } from './limits.ts';

/** Room for the levels that a record adds around a tool's input. */
const MAX_RECORD_NESTING = MAX_NESTING + 8;

export interface ParsedRecords {
  readonly records: AgentTraceEvent[];
  /** Why lines were skipped, with no part of their content. */
  readonly problems: string[];
}

/** Reads JSONL that may come from anyone. A line that is not a record of this session is reported and skipped. */
export function parseRecords(jsonl: string, session: SessionKey): ParsedRecords {
  const parsed: ParsedRecords = { records: [], problems: [] };
  for (const [index, line] of jsonl.split('\n').entries()) {
    if (line.trim() === '') continue;
    const value = tryParseJson(line);
    if (isRecord(value) && value.session_id === session.id && value.agent === session.agent) parsed.records.push(value);
    else parsed.problems.push(`line ${index + 1} ${problemWith(value)}`);
  }
  return parsed;
}

export function formatRecords(records: readonly AgentTraceEvent[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function isNewerFormat(value: unknown): boolean {
  return isObject(value) && typeof value.v === 'number' && value.v > FORMAT_VERSION;
}

function isRecord(value: unknown): value is AgentTraceEvent {
  return v.is(AgentTraceEvent, value) && !nestsDeeperThan(value, MAX_RECORD_NESTING);
}

function problemWith(value: unknown): string {
  if (isNewerFormat(value)) return 'was written by a newer libra; upgrade to read it';
  return isRecord(value) ? 'belongs to another session' : 'is not a valid record';
}
