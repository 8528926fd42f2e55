import * as v from 'valibot';
import { tryParseJson } from '../support/json.ts';
import { LibraError } from './errors.ts';
import { FORMAT_VERSION, type SessionKey } from './event.ts';
import { isNewerFormat } from './record.ts';
import { Count, Time, type Infer } from './schema.ts';

const identity = {
  v: v.literal(FORMAT_VERSION),
  id: v.string(),
  agent: v.string(),
  generation: v.pipe(Count, v.safeInteger()),
};

/** What `summary.json` holds: a pure function of the session's events. */
export const Summary = v.object({
  ...identity,
  /** `idle` is never stored: readers show it for an active session that has gone quiet. */
  state: v.picklist(['active', 'idle', 'ended']),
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
  /** The addresses of the pull requests that it links to. */
  pull_requests: v.optional(v.array(v.string())),
  /** The agent ran it for its own sake. Lists leave it out, and totals count it. */
  housekeeping: v.optional(v.boolean()),
});
export type Summary = Infer<typeof Summary>;

/** The summary of a forgotten session: a generation with no events. */
const Tombstone = v.object({ ...identity, forgotten: v.literal(true) });
export type Tombstone = Infer<typeof Tombstone>;

const SummaryFile = v.union([Tombstone, Summary]);
const IDLE_AFTER_MS = 30 * 60_000;

export function isTombstone(summary: Summary | Tombstone): summary is Tombstone {
  return 'forgotten' in summary;
}

/** An agent that crashed sends no `session-end`. */
export function asOfNow(summary: Summary): Summary {
  const isQuiet = summary.state === 'active' && Date.now() - Date.parse(summary.last_event_at) > IDLE_AFTER_MS;
  return isQuiet ? { ...summary, state: 'idle' } : summary;
}

/** Reads a `summary.json` that may come from anyone. */
export function parseSummary(json: string | undefined, session: SessionKey): Summary | Tombstone {
  const value = tryParseJson(json);
  if (isNewerFormat(value)) {
    throw new LibraError('newer-format', `session ${session.id} was written by a newer libra`, {
      hint: 'Upgrade libra to read it.',
    });
  }
  const { success, output } = v.safeParse(SummaryFile, value);
  if (success && output.id === session.id && output.agent === session.agent) return output;
  throw damaged(session, 'its summary is missing or invalid');
}

export function damaged({ id }: SessionKey, reason: string): LibraError {
  return new LibraError('damaged-session', `session ${id} is damaged: ${reason}`, {
    hint: 'Run `libra doctor --repair`.',
  });
}

/** The path of the repository that a row is from, where a command reads several. */
export interface FromRepository {
  readonly repository?: string;
}
