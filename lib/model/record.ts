import * as v from 'valibot';
import { isObject, nestsDeeperThan, tryParseJson } from '../support/json.ts';
import { FORMAT_VERSION, type AgentTraceEvent, type SessionKey } from './event.ts';
import { MAX_NESTING } from './limits.ts';
import { isCallCount } from './tokens.ts';

export const Time = v.pipe(
  v.string(),
  v.check((text) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(text) && !Number.isNaN(Date.parse(text))),
);
export const Count = v.pipe(v.number(), v.finite(), v.minValue(0));
const CallCount = v.pipe(v.number(), v.check(isCallCount));

const text = v.optional(v.string());
const flag = v.optional(v.boolean());

/** Only checked against, never parsed with, so that a record keeps the fields that this release does not know. */
const StoredRecord = v.object({
  v: v.literal(FORMAT_VERSION),
  id: v.string(),
  session_id: v.string(),
  agent: v.string(),
  at: Time,
  kind: v.string(),
  source: text,
  provisional: flag,
  replaces: text,
  seq: v.optional(v.number()),
  turn_id: text,
  subagent: text,
  model: text,
  text,
  final: flag,
  reason: text,
  tool: v.optional(
    v.object({
      id: v.string(),
      name: text,
      output: text,
      failed: flag,
      exit_code: v.optional(v.number()),
      subagent: text,
    }),
  ),
  ended_at: v.optional(Time),
  files: v.optional(v.array(v.string())),
  started_at: v.optional(Time),
  inexact: v.optional(v.array(v.string())),
  inexact_text: text,
  changed_at: v.optional(v.record(v.string(), Time)),
  more_files: v.optional(Count),
  guard: text,
  tokens: v.optional(v.object({ input: CallCount, output: CallCount, cache_read: CallCount, cache_write: CallCount })),
  cache_write_1h: v.optional(CallCount),
  git: v.optional(v.object({ branch: text, head: text, author: text })),
  origin: text,
});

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
    const problem = problemWith(value, session);
    if (problem) parsed.problems.push(`line ${index + 1} ${problem}`);
    else parsed.records.push(value as AgentTraceEvent);
  }
  return parsed;
}

export function formatRecords(records: readonly AgentTraceEvent[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function isNewerFormat(value: unknown): boolean {
  return isObject(value) && typeof value.v === 'number' && value.v > FORMAT_VERSION;
}

function problemWith(value: unknown, session: SessionKey): string | undefined {
  if (isNewerFormat(value)) return 'was written by a newer libra; upgrade to read it';
  if (!v.is(StoredRecord, value) || nestsDeeperThan(value, MAX_RECORD_NESTING)) return 'is not a valid record';
  return value.session_id === session.id && value.agent === session.agent ? undefined : 'belongs to another session';
}
