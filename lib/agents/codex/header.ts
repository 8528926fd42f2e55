import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { forkDrafts } from '../forked.ts';
import { anything, lenient, requiredText, someNumber, someText, tryParse } from '../payload.ts';
import type { Memory } from './memory.ts';

const Header = v.object({
  type: v.literal('session_meta'),
  payload: v.object({
    id: requiredText,
    session_id: someText,
    parent_thread_id: someText,
    forked_from_id: someText,
    cwd: someText,
    history_mode: someText,
    history_base: lenient(v.object({ end_ordinal_exclusive: v.number() })),
    subagent_history_start_ordinal: someNumber,
    git: lenient(v.object({ branch: someText })),
    thread_source: someText,
    source: lenient(v.object({ subagent: anything, internal: anything })),
  }),
});

type Header = v.InferOutput<typeof Header>['payload'] & { readonly session: string };

/** The threads that Codex runs for its own sake, by a part of what it calls them. */
const CHORES = [
  ['guardian', 'approval review'],
  ['memory', 'memory upkeep'],
  ['compact', 'compaction'],
] as const;

/** A thread's later rollouts have an id of their own after the thread's. */
export function isSequel(path: string): boolean {
  return /[\da-f]{12}_[\da-f-]{36}\.jsonl(?:\.zst)?$/.test(path);
}

/** The header of a rollout, with the session that its thread belongs to. */
export function headerOf(record: unknown): Header | undefined {
  const header = tryParse(Header, record)?.payload;
  if (!header) return undefined;
  const started = header.source?.subagent;
  const parent = header.parent_thread_id ?? fieldOf(isObject(started) && started.thread_spawn, 'parent_thread_id');
  return { ...header, session: header.session_id ?? parent ?? header.id };
}

/** Notes what the rollout's own header says, and gives the events that it stands for. */
export function openingDrafts(header: Header, path: string, memory: Memory): Draft[] {
  const { id, source, forked_from_id: origin, history_base: base } = header;
  const purpose = [header.thread_source, source?.internal, source?.subagent, fieldOf(source?.subagent, 'other')];
  const [, chore] = CHORES.find(([word]) => purpose.some((one) => typeof one === 'string' && one.includes(word))) ?? [];
  const subagent = header.session === id ? undefined : id;
  Object.assign(memory, {
    subagent,
    isChore: chore !== undefined,
    isDelegated: subagent !== undefined || chore !== undefined || source?.subagent !== undefined,
    ownFrom: header.subagent_history_start_ordinal,
    copiedFrom: subagent && origin,
    cwd: header.cwd,
    branch: header.git?.branch,
    hasItems: header.history_mode === 'paginated' || undefined,
  } satisfies Memory);

  if (chore) return [{ id: `housekeeping:${id}`, kind: 'housekeeping', reason: chore, subagent }];
  if (subagent) return [];
  // Editing an earlier prompt starts another rollout, which goes on from an ordinal of the one before.
  if (isSequel(path) || (base && !origin)) {
    return [
      { id: `withdrawal:${memory.startedAt}`, kind: 'withdrawal', from_ordinal: base?.end_ordinal_exclusive ?? 0 },
    ];
  }
  return forkDrafts(origin);
}
