import type { Memory } from './memory.ts';

/** Where a record is in its rollout. */
export interface Place {
  /** The thread and the line or ordinal. It does not last: Codex renumbers a rollout when it migrates it. */
  readonly position: string;
  /** The id for this record's next event of a kind. */
  idOf(kind: string): string;
}

/** An event with no id of its own is the nth of its kind at its time, which holds in every rollout of a thread. */
export function placeOf(number: number, at: string | undefined, memory: Memory): Place {
  const thread = memory.subagent ? `${memory.subagent}:` : '';
  return {
    position: `${thread}${number}`,
    idOf(kind) {
      if (at === undefined) return `${kind}:${thread}${number}`;
      if (!memory.moment || at > memory.moment.at) memory.moment = { at, counts: {} };
      const { at: latest, counts } = memory.moment;
      const nth = (counts[kind] = (counts[kind] ?? 0) + 1);
      return `${kind}:${thread}@${latest}${nth > 1 ? `#${nth}` : ''}`;
    },
  };
}
