import * as v from 'valibot';
import { FORMAT_VERSION, type AgentTraceEvent, type SessionKey } from './event.ts';
import { foldRecords } from './fold.ts';
import { Heading, headingFields, noteInHeading } from './heading.ts';
import { Time } from './schema.ts';
import { first, last, momentOf, seen } from './seen.ts';
import { Summary } from './summary.ts';
import { addTokens, NO_TOKENS } from './tokens.ts';

/** A summary in the making. Events can be added in any order, so a seal need not read the ones that it counted before. */
export const Tally = v.object({
  started_at: v.optional(Time),
  last_event_at: v.optional(Time),
  ...Heading.entries,
  author: seen(v.string()),
  /** The latest author that a person named. */
  named_author: seen(v.string()),
  origin: seen(v.string()),
  model: seen(v.string()),
  state: seen(v.picklist(['active', 'ended'])),
  ...v.pick(Summary, ['turns', 'tool_calls', 'tokens', 'branches']).entries,
});
export type Tally = v.InferOutput<typeof Tally>;

export const EMPTY_TALLY: Readonly<Tally> = { turns: 0, tool_calls: 0, tokens: NO_TOKENS, branches: [] };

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
    ...headingFields(tally),
    model: tally.model?.[1] ?? null,
    started_at: tally.started_at ?? never,
    last_event_at: tally.last_event_at ?? never,
    turns: tally.turns,
    tool_calls: tally.tool_calls,
    tokens: tally.tokens,
    branches: tally.branches,
    author: authorOf(tally),
    origin: tally.origin?.[1] ?? null,
  };
}

export function authorOf({ named_author, author }: Tally): string | null {
  return (named_author ?? author)?.[1] ?? null;
}

function count(event: AgentTraceEvent, tally: Tally): void {
  const { at, kind, git } = event;
  const moment = momentOf(event);
  if (kind === 'author') {
    // Its time is that of the import, and not of anything in the session.
    if (git?.author) tally.named_author = last(tally.named_author, [moment, git.author]);
    return;
  }
  const end = event.ended_at !== undefined && event.ended_at > at ? event.ended_at : at;
  if (tally.started_at === undefined || at < tally.started_at) tally.started_at = at;
  if (tally.last_event_at === undefined || end > tally.last_event_at) tally.last_event_at = end;
  noteInHeading(event, tally);
  if (kind === 'prompt') tally.turns += 1;
  if (kind === 'tool-use') tally.tool_calls += 1;
  if (kind === 'usage' && event.tokens) tally.tokens = addTokens(tally.tokens, event.tokens);
  if (event.model && event.subagent === undefined) tally.model = last(tally.model, [moment, event.model]);
  if (event.origin) tally.origin = first(tally.origin, [moment, event.origin]);
  if (git?.author) tally.author = first(tally.author, [moment, git.author]);
  if (git?.branch && !tally.branches.includes(git.branch)) tally.branches = [...tally.branches, git.branch].sort();
}
