import * as v from 'valibot';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import { lenient, requiredText, someNumber, someText, tryParse } from '../payload.ts';
import { callDrafts, itemDrafts } from './calls.ts';
import { announcedCwd, enveloped } from './legacy.ts';
import type { Memory } from './memory.ts';
import { messageDrafts } from './messages.ts';
import { usageDrafts } from './usage.ts';

const Line = v.object({
  timestamp: someText,
  ordinal: someNumber,
  type: v.string(),
  payload: v.custom<Record<string, unknown>>(isObject),
});

const Meta = v.object({
  type: v.literal('session_meta'),
  payload: v.object({
    id: requiredText,
    session_id: someText,
    parent_thread_id: someText,
    forked_from_id: someText,
    cwd: someText,
    history_mode: someText,
    subagent_history_start_ordinal: someNumber,
    git: lenient(v.object({ branch: someText })),
    source: lenient(v.object({ subagent: v.object({ thread_spawn: v.object({ parent_thread_id: v.string() }) }) })),
  }),
});

type Meta = v.InferOutput<typeof Meta>['payload'] & { readonly session: string };

/** The header of a rollout, with the session that its thread belongs to. */
export function metaOf(record: unknown): Meta | undefined {
  const meta = tryParse(Meta, record)?.payload;
  if (!meta) return undefined;
  const parent = meta.parent_thread_id ?? meta.source?.subagent.thread_spawn.parent_thread_id;
  return { ...meta, session: meta.session_id ?? parent ?? meta.id };
}

export function readRecord(record: unknown, seq: number, memory: Memory): Draft[] {
  const line = tryParse(Line, enveloped(record));
  if (!line) return [];
  const at = line.timestamp ?? memory.startedAt;
  memory.startedAt ??= at;
  if (line.type === 'session_meta') return remember(metaOf(line), memory).map((draft) => ({ ...draft, at }));
  if ((line.ordinal ?? Infinity) < (memory.ownFrom ?? 0)) return [];

  const { payload } = line;
  const type = fieldOf(payload, 'type') ?? line.type;
  if (type === 'turn_context' || type === 'task_started') {
    memory.turn = fieldOf(payload, 'turn_id') ?? memory.turn;
    memory.model = fieldOf(payload, 'model') ?? memory.model;
    memory.cwd = fieldOf(payload, 'cwd') ?? memory.cwd;
    return [];
  }
  memory.cwd ??= announcedCwd(payload);
  const place = `${memory.subagent ? `${memory.subagent}:` : ''}${line.ordinal ?? seq}`;
  const drafts = [
    ...messageDrafts(line.type, payload, place, memory),
    ...(line.type === 'response_item' ? callDrafts(payload, place, memory) : itemDrafts(payload, memory)),
    ...usageDrafts(type, payload, memory),
    ...boundaryDrafts(type, payload, place),
  ];
  const { turn: turn_id, model, subagent, cwd } = memory;
  return drafts.map((draft) => Object.assign({ at, turn_id, model, subagent, cwd, project: cwd }, draft));
}

function remember(meta: Meta | undefined, memory: Memory): Draft[] {
  if (!meta) return [];
  const isFirst = memory.thread === undefined;
  memory.thread = meta.id;
  if (!isFirst) return [];
  memory.subagent = meta.session === meta.id ? undefined : meta.id;
  memory.ownFrom = meta.subagent_history_start_ordinal;
  memory.cwd = meta.cwd;
  memory.branch = meta.git?.branch;
  memory.hasItems = meta.history_mode === 'paginated';
  if (!meta.forked_from_id || memory.subagent) return [];
  return [{ id: 'origin', kind: 'session-start', reason: 'fork', origin: meta.forked_from_id, project: meta.cwd }];
}

function boundaryDrafts(type: string, payload: Record<string, unknown>, place: string): Draft[] {
  if (type === 'compacted') return [{ id: `compaction:${place}`, kind: 'compaction' }];
  if (type === 'turn_aborted') return [{ id: `stop:${place}`, kind: 'stop', reason: 'interrupted' }];
  if (type !== 'task_complete' || !payload.error) return [];
  const text = fieldOf(payload.error, 'message') ?? fieldOf(payload, 'error');
  return [{ id: `stop:${place}`, kind: 'stop', reason: 'error', text }];
}
