import * as v from 'valibot';
import { tryParseJson } from '../support/json.ts';
import { LibraError } from './errors.ts';
import { FORMAT_VERSION, type SessionKey } from './event.ts';
import { Count, isNewerFormat, Time } from './record.ts';
import type { Summary, Tombstone } from './summary.ts';

const identity = {
  v: v.literal(FORMAT_VERSION),
  id: v.string(),
  agent: v.string(),
  generation: v.pipe(Count, v.safeInteger()),
};

const StoredSummary = v.union([
  v.object({ ...identity, forgotten: v.literal(true) }),
  v.object({
    ...identity,
    state: v.picklist(['active', 'ended']),
    title: v.string(),
    model: v.nullable(v.string()),
    started_at: Time,
    last_event_at: Time,
    turns: Count,
    tool_calls: Count,
    tokens: v.object({ input: Count, output: Count, cache_read: Count, cache_write: Count }),
    branches: v.array(v.string()),
    author: v.nullable(v.string()),
    origin: v.nullable(v.string()),
  }),
]);

/** Reads a `summary.json` that may come from anyone. */
export function parseSummary(json: string | undefined, session: SessionKey): Summary | Tombstone {
  const value = tryParseJson(json);
  if (isNewerFormat(value)) {
    throw new LibraError('newer-format', `session ${session.id} was written by a newer libra`, {
      hint: 'Upgrade libra to read it.',
    });
  }
  const { success, output } = v.safeParse(StoredSummary, value);
  if (success && output.id === session.id && output.agent === session.agent) return output;
  throw damaged(session, 'its summary is missing or invalid');
}

export function damaged({ id }: SessionKey, reason: string): LibraError {
  return new LibraError('damaged-session', `session ${id} is damaged: ${reason}`, {
    hint: 'Run `libra agent doctor --repair`.',
  });
}
