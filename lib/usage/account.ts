import type { Tokens } from '../model/event.ts';
import type { Session } from '../model/session.ts';
import type { Summary } from '../model/summary.ts';
import { NO_TOKENS } from '../model/tokens.ts';
import { workOf, type Entry, type Work } from './work.ts';

/** What reports say about a session. */
export interface About extends Pick<Summary, 'id' | 'agent' | 'title' | 'model' | 'author' | 'last_event_at'> {
  readonly branches: readonly string[];
  /** When it started or, for a known fork, when it was forked. */
  readonly born_at: string;
  /** How many of its records or segments could not be read. */
  readonly skipped: number;
}

/** All that statistics need of one session. */
export interface Account {
  readonly about: About;
  /** The keys of its entries. */
  readonly keys: Float64Array;
  /** The sums of all its entries. */
  readonly work: readonly Work[];
  /** Slow beside `work`, which serves unless some entries are to be left out. */
  entries(): Entry[];
}

export function aboutOf({ summary, events, problems }: Session): About {
  const { id, agent, title, model, author, branches, started_at, last_event_at } = summary;
  const fork = events.find(({ kind, reason, origin }) => kind === 'session-start' && (origin || reason === 'fork'));
  const born_at = fork?.at ?? started_at;
  return { id, agent, title, model, author, branches, last_event_at, born_at, skipped: problems.length };
}

// An account is cached as one line of three parts: its sums, its keys, and its entries, which are parsed on demand.
// In the entries, a name is an index into a list and a time is the step from the entry before.

type Counts = [input: number, output: number, cache_read: number, cache_write: number];
type PackedWork = [number, string, string, number, number, number, number | null, boolean, ...Counts];
type Place = [step: number, model: number, branch: number];
type PackedEntry =
  | [kind: 0, ...Place]
  | [kind: 1, ...Place, tool: number, ...edited: number[]]
  | [kind: 2, ...Place, cost: number | null, ...Counts];

export function packAccount(about: About, entries: readonly Entry[]): string {
  const keys = Buffer.from(Float64Array.from(entries, ({ key }) => key).buffer).toString('base64');
  return [JSON.stringify([about, workOf(entries).map(packWork)]), keys, packEntries(entries)].join('\t');
}

export function unpackAccount(line: string): Account {
  const [sums = '', encodedKeys = '', entries = ''] = line.split('\t');
  const [about, work] = JSON.parse(sums) as [About, PackedWork[]];
  const keys = new Float64Array(Buffer.byteLength(encodedKeys, 'base64') / Float64Array.BYTES_PER_ELEMENT);
  Buffer.from(keys.buffer).write(encodedKeys, 'base64');
  return { about, keys, work: work.map(unpackWork), entries: () => unpackEntries(entries, keys) };
}

function packWork({ time, model, branch, turns, tool_calls, model_calls, cost, unpriced, tokens }: Work): PackedWork {
  return [time, model, branch, turns, tool_calls, model_calls, cost, unpriced, ...packTokens(tokens)];
}

function unpackWork([
  time,
  model,
  branch,
  turns,
  tool_calls,
  model_calls,
  cost,
  unpriced,
  ...counts
]: PackedWork): Work {
  return { time, model, branch, turns, tool_calls, model_calls, cost, unpriced, tokens: unpackTokens(counts) };
}

function packTokens({ input, output, cache_read, cache_write }: Tokens = NO_TOKENS): Counts {
  return [input, output, cache_read, cache_write];
}

function unpackTokens([input, output, cache_read, cache_write]: Counts): Tokens {
  return { input, output, cache_read, cache_write };
}

function packEntries(entries: readonly Entry[]): string {
  const names = new Map<string, number>();
  const indexOf = (name: string): number => names.get(name) ?? names.set(name, names.size).size - 1;
  const packed = entries.map(
    ({ kind, time, model, branch, tool = '', edited = [], cost, tokens }, index): PackedEntry => {
      const place: Place = [time - (entries[index - 1]?.time ?? 0), indexOf(model), indexOf(branch)];
      if (kind === 'turn') return [0, ...place];
      if (kind === 'tool') return [1, ...place, indexOf(tool), ...edited.map(indexOf)];
      return [2, ...place, cost ?? null, ...packTokens(tokens)];
    },
  );
  return JSON.stringify([[...names.keys()], packed]);
}

function unpackEntries(json: string, keys: Float64Array): Entry[] {
  const [names, packed] = JSON.parse(json) as [string[], PackedEntry[]];
  const nameAt = (index: number): string => names[index] ?? '';
  let time = 0;
  return packed.map((row, index): Entry => {
    time += row[1];
    const key = keys[index] ?? 0;
    const model = nameAt(row[2]);
    const branch = nameAt(row[3]);
    if (row[0] === 0) return { kind: 'turn', key, time, model, branch };
    if (row[0] === 1) {
      return { kind: 'tool', key, time, model, branch, tool: nameAt(row[4]), edited: row.slice(5).map(nameAt) };
    }
    return { kind: 'call', key, time, model, branch, cost: row[4], tokens: unpackTokens(row.slice(5) as Counts) };
  });
}
