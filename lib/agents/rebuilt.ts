import { isObject } from '../support/json.ts';
import type { Draft } from './agent.ts';
import { fieldOf } from './content.ts';
import type { ReaderMemory } from './jsonl/format.ts';

/** What `session resume` adds to each record that it rebuilds from a stored session. */
export function rebuiltMark(origin: string, at: string): { libra: { origin: string; at: string } } {
  return { libra: { origin, at } };
}

export function isRebuilt(record: unknown): record is { libra: object } {
  return isObject(record) && isObject(record.libra);
}

/** A rebuilt record is already stored under its origin. The first thing to happen after them names that origin. */
export function exceptRebuilt(record: unknown, drafts: Draft[], memory: ReaderMemory): Draft[] {
  if (isRebuilt(record)) {
    memory.rebuilt = { origin: fieldOf(record.libra, 'origin'), at: fieldOf(record.libra, 'at') };
    return [];
  }
  const { rebuilt } = memory;
  if (rebuilt === undefined || drafts.length === 0) return drafts;
  memory.rebuilt = undefined;
  const start = { origin: fieldOf(rebuilt, 'origin'), at: fieldOf(rebuilt, 'at') };
  return [{ id: 'origin', kind: 'session-start', reason: 'continuation', ...start }, ...drafts];
}
