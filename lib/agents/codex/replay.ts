import { basename, dirname } from 'node:path';
import { listTree } from '../../support/files.ts';
import { isObject } from '../../support/json.ts';
import { fieldOf } from '../content.ts';
import { withContent } from '../jsonl/content.ts';
import { readLines } from '../jsonl/lines.ts';
import type { Memory } from './memory.ts';

// A subagent that is started with history begins with a copy of its parent's records, all stamped with its own start.
// Older rollouts do not say where the copy ends, so each turn is asked whose it is.

/** A version 7 UUID starts with the time at which it was made. */
const TIMED_ID = /^[\da-f]{8}-[\da-f]{4}(?=-7)/;

/** Whether a turn in a subagent's rollout is one of its parent's. */
export function isInherited(turn: string, path: string, memory: Memory): boolean {
  const { subagent = '', copiedFrom = '' } = memory;
  const [started, spawned] = [TIMED_ID.exec(turn)?.[0], TIMED_ID.exec(subagent)?.[0]];
  if (started && spawned) return started < spawned;
  memory.parentTurns ??= turnsOf(copiedFrom, /^.*[\\/]sessions(?=[\\/])/s.exec(path)?.[0] ?? dirname(path));
  return memory.parentTurns.includes(turn);
}

function turnsOf(thread: string, folder: string): string[] {
  const turns = new Set<string>();
  for (const path of listTree(folder).filter((one) => basename(one).includes(thread))) {
    withContent(path, (content) => {
      for (const { record } of readLines(content, 0)) {
        const turn = isObject(record) ? fieldOf(record.payload, 'turn_id') : undefined;
        if (turn) turns.add(turn);
      }
    });
  }
  return [...turns];
}
