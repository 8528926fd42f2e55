import { isObject } from '../support/json.ts';
import type { Draft } from './agent.ts';
import { fieldOf } from './content.ts';

/** What `session resume` adds to each record that it rebuilds from a stored session. */
export function rebuiltMark(origin: string, at: string): { libra: { origin: string; at: string } } {
  return { libra: { origin, at } };
}

/** A rebuilt record is already stored under its origin, so all that it adds is the origin's name. */
export function rebuiltDrafts(record: unknown): Draft[] | undefined {
  const mark = isObject(record) ? record.libra : undefined;
  const origin = fieldOf(mark, 'origin');
  if (origin === undefined) return undefined;
  return [{ id: 'origin', kind: 'session-start', reason: 'resume', origin, at: fieldOf(mark, 'at') }];
}
