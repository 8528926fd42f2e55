import { compareText, groupBy } from '../support/collections.ts';
import type { AgentTraceEvent } from './event.ts';
import { maxTokens } from './tokens.ts';

type Writable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };

const FOLDED_APART = new Set(['replaces', 'provisional', 'undated', 'seq', 'tokens', 'tool', 'git']);

/** The records of each event, by the event's id. A provisional record belongs to the event that replaces it. */
export function groupRecords<Record extends AgentTraceEvent>(records: readonly Record[]): Map<string, Record[]> {
  const successors = new Map<string, string>();
  for (const { id, replaces } of records) {
    if (replaces !== undefined && id >= (successors.get(replaces) ?? '')) successors.set(replaces, id);
  }
  // The end of a call can be part of its provisional start, and that of the transcript's record: two steps at most.
  const step = (id: string): string => successors.get(id) ?? id;
  return groupBy(records, ({ id }) => step(step(id)));
}

/** The events that the records make up, in no particular order. The order of the records does not matter. */
export function foldRecords(records: readonly AgentTraceEvent[]): AgentTraceEvent[] {
  return Array.from(groupRecords(records), ([id, parts]) => foldEvent(id, parts)).filter(
    ({ kind }) => kind !== 'retracted',
  );
}

/** Folds the records of one event, field by field: the transcript wins over a hook, then the newer reader, then the later record. */
export function foldEvent(id: string, parts: readonly AgentTraceEvent[]): AgentTraceEvent {
  const [only] = parts;
  if (only && parts.length === 1 && only.replaces === undefined && only.id === id) return only;

  const ranked = parts.toSorted(byRank);
  const event = winningFields(ranked, (part) => part, FOLDED_APART) as Writable<AgentTraceEvent>;
  event.id = id;
  for (const { source, reader, at, seq, tokens } of parts) {
    if (tokens) event.tokens = maxTokens(tokens, event.tokens ?? tokens);
    if (source === event.source && reader !== event.reader) continue;
    if (source === event.source && at < event.at) event.at = at;
    if (seq !== undefined) event.seq = Math.min(seq, event.seq ?? seq);
  }
  if (parts.every(({ undated }) => undated)) event.undated = true;
  else if (parts.some(({ undated }) => undated)) event.at = foldEvent(id, parts.filter(isDated)).at;
  // Where an event happened is the newest reader's to say, even if that is in no subagent.
  if (event.reader && !parts.some((part) => part.subagent && (part.reader === event.reader || part.source === 'hook')))
    delete event.subagent;
  if (parts.every(({ provisional }) => provisional)) event.provisional = true;
  if (parts.some(({ tool }) => tool)) event.tool = winningFields(ranked, ({ tool }) => tool);
  if (parts.some(({ git }) => git)) event.git = winningFields(ranked, ({ git }) => git);
  return event;
}

const isDated = ({ undated }: AgentTraceEvent): boolean => !undated;

/** The winner comes first. */
export function byRank(a: AgentTraceEvent, b: AgentTraceEvent): number {
  const byWitness = Number(b.source === 'transcript') - Number(a.source === 'transcript');
  return byWitness || (b.reader ?? 0) - (a.reader ?? 0) || compareText(b.at, a.at);
}

/** Each field from the first of `ranked` that has it. Between equals the greater value wins, so order never matters. */
function winningFields<Fields extends object>(
  ranked: readonly AgentTraceEvent[],
  select: (part: AgentTraceEvent) => Fields | undefined,
  skipped?: ReadonlySet<string>,
): Fields {
  const winners: Partial<Fields> = {};
  for (const part of ranked) {
    const fields = select(part);
    if (!fields) continue;
    for (const name in fields) {
      const value = fields[name];
      if (value === undefined || name === '__proto__' || skipped?.has(name)) continue;
      if (!Object.hasOwn(winners, name)) winners[name] = value;
      else if (value !== winners[name]) {
        const holder = ranked.find((other) => select(other)?.[name] !== undefined) ?? part;
        if (byRank(holder, part) === 0 && JSON.stringify(value) > JSON.stringify(winners[name])) winners[name] = value;
      }
    }
  }
  return winners as Fields;
}
