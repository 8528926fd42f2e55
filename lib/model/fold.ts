import { compareText, groupBy } from '../support/collections.ts';
import type { AgentTraceEvent } from './event.ts';
import { maxTokens } from './tokens.ts';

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
  return Array.from(groupRecords(records), ([id, parts]) => foldEvent(id, parts));
}

/** Folds the records of one event, field by field: the transcript wins over a hook, and then the later record. */
export function foldEvent(id: string, parts: readonly AgentTraceEvent[]): AgentTraceEvent {
  const [only] = parts;
  if (only && parts.length === 1 && only.replaces === undefined && only.id === id) return only;

  const ranked = parts.map((part) => ({ part, rank: `${part.source === 'transcript' ? 1 : 0}${part.at}` }));
  const fields = <Fields extends object>(select: (part: AgentTraceEvent) => Fields | undefined): Fields | undefined =>
    winningFields(ranked.map(({ part, rank }) => [rank, select(part)]));
  const { replaces: _, ...event } = fields((part) => ({ ...part, tool: undefined, git: undefined })) as AgentTraceEvent;
  const witnessed = parts.filter(({ source }) => source === event.source);
  const positions = parts.flatMap(({ seq }) => seq ?? []);
  const usage = parts.flatMap(({ tokens }) => tokens ?? []);
  return withoutUndefined({
    ...event,
    id,
    at: (witnessed.length > 0 ? witnessed : parts).map(({ at }) => at).reduce((a, b) => (a < b ? a : b)),
    provisional: parts.every(({ provisional }) => provisional) || undefined,
    seq: positions.length > 0 ? positions.reduce((a, b) => Math.min(a, b)) : undefined,
    tool: fields(({ tool }) => tool),
    git: fields(({ git }) => git),
    tokens: usage.length > 0 ? usage.reduce(maxTokens) : undefined,
  });
}

function winningFields<Fields extends object>(candidates: readonly [string, Fields | undefined][]): Fields | undefined {
  const winners = new Map<string, [rank: string, value: unknown]>();
  for (const [rank, fields] of candidates) {
    for (const [name, value] of Object.entries(fields ?? {})) {
      const held = winners.get(name);
      if (value !== undefined && (!held || beats(rank, value, ...held))) winners.set(name, [rank, value]);
    }
  }
  if (winners.size === 0) return undefined;
  return Object.fromEntries(Array.from(winners, ([name, [, value]]) => [name, value])) as Fields;
}

function beats(rank: string, value: unknown, heldRank: string, held: unknown): boolean {
  if (rank !== heldRank) return rank > heldRank;
  return value !== held && compareText(JSON.stringify(value), JSON.stringify(held)) > 0;
}

function withoutUndefined(event: AgentTraceEvent): AgentTraceEvent {
  return Object.fromEntries(Object.entries(event).filter(([, value]) => value !== undefined)) as AgentTraceEvent;
}
