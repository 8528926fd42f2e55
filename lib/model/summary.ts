import { FORMAT_VERSION, type AgentTraceEvent, type SessionKey, type Tokens } from './event.ts';
import { foldRecords } from './fold.ts';
import { addTokens, NO_TOKENS } from './tokens.ts';

/** What `summary.json` holds: a pure function of the session's events. */
export interface Summary extends SessionKey {
  readonly v: number;
  readonly generation: number;
  /** Readers show an active session that has gone quiet as `idle`. */
  readonly state: 'active' | 'idle' | 'ended';
  readonly title: string;
  readonly model: string | null;
  readonly started_at: string;
  readonly last_event_at: string;
  readonly turns: number;
  readonly tool_calls: number;
  readonly tokens: Tokens;
  readonly branches: readonly string[];
  readonly author: string | null;
  readonly origin: string | null;
}

/** The summary of a forgotten session: a generation with no events. */
export interface Tombstone extends SessionKey {
  readonly v: number;
  readonly generation: number;
  readonly forgotten: true;
}

/** A value with the moment that it was seen, so that the first or last wins in whatever order events are counted. */
type Seen<Value> = readonly [moment: string, value: Value];

/** A summary in the making. Events can be added in any order, so a seal need not read the ones that it counted before. */
export interface Tally {
  started_at?: string;
  last_event_at?: string;
  title?: Seen<string>;
  author?: Seen<string>;
  origin?: Seen<string>;
  model?: Seen<string>;
  state?: Seen<'active' | 'ended'>;
  turns: number;
  tool_calls: number;
  tokens: Tokens;
  branches: readonly string[];
}

export const EMPTY_TALLY: Readonly<Tally> = { turns: 0, tool_calls: 0, tokens: NO_TOKENS, branches: [] };

const TITLE_LENGTH = 100;
const IDLE_AFTER_MS = 30 * 60_000;

export function titleOf(prompt: string): string {
  const words = prompt
    .trimStart()
    .slice(0, 10 * TITLE_LENGTH)
    .replaceAll(/[\s\p{Cc}]+/gu, ' ');
  return Array.from(words.trim()).slice(0, TITLE_LENGTH).join('').trimEnd();
}

/** Adds whole events, given as all their records, to a tally. */
export function tallyOf(records: readonly AgentTraceEvent[], base: Readonly<Tally> = EMPTY_TALLY): Tally {
  const tally = { ...base };
  for (const event of foldRecords(records)) count(event, tally);
  for (const { source, kind, at } of records) {
    if (source !== 'hook') continue;
    // Tool hooks run in the background and can arrive after the end, so only these three tell the state.
    const tells = kind === 'session-start' || kind === 'prompt' || kind === 'session-end';
    tally.state = last(tally.state, [tells ? at : '', kind === 'session-end' ? 'ended' : 'active']);
  }
  return tally;
}

export function summaryOf({ agent, id }: SessionKey, generation: number, tally: Tally): Summary {
  const never = new Date(0).toISOString();
  return {
    v: FORMAT_VERSION,
    id,
    agent,
    generation,
    state: tally.state?.[1] ?? 'ended',
    title: tally.title?.[1] ?? '',
    model: tally.model?.[1] ?? null,
    started_at: tally.started_at ?? never,
    last_event_at: tally.last_event_at ?? never,
    turns: tally.turns,
    tool_calls: tally.tool_calls,
    tokens: tally.tokens,
    branches: tally.branches,
    author: tally.author?.[1] ?? null,
    origin: tally.origin?.[1] ?? null,
  };
}

export function isTombstone(summary: Summary | Tombstone): summary is Tombstone {
  return 'forgotten' in summary;
}

/** An agent that crashed sends no `session-end`. */
export function asOfNow(summary: Summary): Summary {
  const isQuiet = summary.state === 'active' && Date.now() - Date.parse(summary.last_event_at) > IDLE_AFTER_MS;
  return isQuiet ? { ...summary, state: 'idle' } : summary;
}

function count(event: AgentTraceEvent, tally: Tally): void {
  const { at, kind, git } = event;
  const moment = at + String(event.seq ?? '').padStart(12, '0');
  const end = event.ended_at !== undefined && event.ended_at > at ? event.ended_at : at;
  if (tally.started_at === undefined || at < tally.started_at) tally.started_at = at;
  if (tally.last_event_at === undefined || end > tally.last_event_at) tally.last_event_at = end;
  if (kind === 'prompt') {
    tally.turns += 1;
    tally.title = first(tally.title, [moment, titleOf(event.text ?? '')]);
  }
  if (kind === 'tool-use') tally.tool_calls += 1;
  if (kind === 'usage' && event.tokens) tally.tokens = addTokens(tally.tokens, event.tokens);
  if (event.model && event.subagent === undefined) tally.model = last(tally.model, [moment, event.model]);
  if (event.origin) tally.origin = first(tally.origin, [moment, event.origin]);
  if (git?.author) tally.author = first(tally.author, [moment, git.author]);
  if (git?.branch && !tally.branches.includes(git.branch)) tally.branches = [...tally.branches, git.branch].sort();
}

function first<Value>(held: Seen<Value> | undefined, seen: Seen<Value>): Seen<Value> {
  return held && held.join(' ') <= seen.join(' ') ? held : seen;
}

function last<Value>(held: Seen<Value> | undefined, seen: Seen<Value>): Seen<Value> {
  return held && held.join(' ') >= seen.join(' ') ? held : seen;
}
