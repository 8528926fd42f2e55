import * as v from 'valibot';
import { Count } from '../../model/schema.ts';
import { isObject } from '../../support/json.ts';
import type { Draft } from '../agent.ts';
import { fieldOf } from '../content.ts';
import type { RecordKeeper } from '../jsonl/format.ts';
import { someNumber, someText, tryParse } from '../payload.ts';
import { callDrafts, itemDrafts } from './calls.ts';
import { headerOf, openingDrafts } from './header.ts';
import { announcedCwd, enveloped } from './legacy.ts';
import type { Memory } from './memory.ts';
import { messageDrafts, messageOf } from './messages.ts';
import { placeOf, type Place } from './place.ts';
import { isInherited } from './replay.ts';
import { usageDrafts } from './usage.ts';

type Payload = Record<string, unknown>;

const Line = v.object({
  timestamp: someText,
  ordinal: someNumber,
  type: v.string(),
  payload: v.custom<Payload>(isObject),
});
type Line = v.InferOutput<typeof Line>;

/** The records that may give no event and are no messages, by their type and their payload's or item's. */
const QUIET =
  /^(?:session_meta|turn_context|world_state|token_|compacted|inter_agent_|response_item (?:\w+_call(?:_output)?|ghost_snapshot|compaction)$|event_msg (?:token_count|task_|turn_|thread_|agent_reasoning|context_compacted|sub_agent_|collab_|guardian_|item_started|error|\w+_(?:begin|end|mode)$|item_completed (?!UserMessage|AgentMessage)))/;

export function isKnown(record: unknown): boolean {
  const line = tryParse(Line, enveloped(record));
  if (!line) return fieldOf(record, 'record_type') === 'state';
  const { type, payload } = line;
  const name = [type, fieldOf(payload, 'type'), fieldOf(payload.item, 'type')].filter(Boolean).join(' ');
  return QUIET.test(name) || messageOf(type, payload) !== undefined;
}

export function readRecord(record: unknown, seq: number, memory: Memory, path: string, keeper: RecordKeeper): Draft[] {
  const line = tryParse(Line, enveloped(record));
  if (!line) return [];
  const at = line.timestamp ?? memory.startedAt;
  memory.startedAt ??= at;
  if (line.type === 'session_meta')
    return headerDrafts(line, path, memory).map((draft) => ({ ...draft, at, project: memory.cwd }));
  if ((line.ordinal ?? Infinity) < (memory.ownFrom ?? 0)) return [];

  const { payload } = line;
  const type = fieldOf(payload, 'type') ?? line.type;
  if (type === 'turn_context' || type === 'task_started') {
    startTurn(payload, path, memory);
    return [];
  }
  memory.cwd ??= announcedCwd(payload);
  const place = placeOf(line.ordinal ?? seq, at, memory);
  const drafts = [
    ...messageDrafts(line.type, payload, place, memory),
    ...(line.type === 'response_item' ? callDrafts(payload, place, memory, keeper) : itemDrafts(payload, memory)),
    ...usageDrafts(type, payload, memory),
    ...boundaryDrafts(type, payload, place, memory),
  ];
  if (memory.isReplaying) return drafts.flatMap((draft) => retractionOf(draft, place, at));
  const { turn: turn_id, model, subagent, cwd } = memory;
  return drafts.map((draft) => {
    const ordinal = draft.kind === 'prompt' ? line.ordinal : undefined;
    return Object.assign({ at, turn_id, model, subagent, cwd, project: cwd, ordinal }, draft);
  });
}

/** A header of another thread opens the history that was copied from that thread. */
function headerDrafts(line: Line, path: string, memory: Memory): Draft[] {
  const header = headerOf(line);
  if (!header) return [];
  const isFirst = memory.thread === undefined;
  memory.thread = header.id;
  if (isFirst) return openingDrafts(header, path, memory);
  if (memory.subagent && header.id !== memory.subagent) memory.copiedFrom ??= header.id;
  return [];
}

function startTurn(payload: Payload, path: string, memory: Memory): void {
  const turn = fieldOf(payload, 'turn_id');
  memory.model = fieldOf(payload, 'model') ?? memory.model;
  memory.cwd = fieldOf(payload, 'cwd') ?? memory.cwd;
  if (turn === undefined) return;
  memory.turn = turn;
  if (!memory.copiedFrom || memory.ownFrom !== undefined) return;
  memory.isReplaying = isInherited(turn, path, memory);
  if (!memory.isReplaying) memory.copiedFrom = memory.parentTurns = undefined;
}

/** The first reader stored a subagent's copy of a message as the subagent's, under its position. */
function retractionOf({ kind }: Draft, { position }: Place, at: string | undefined): Draft[] {
  return kind === 'tool-use' || kind === 'usage' ? [] : [{ id: `${kind}:${position}`, kind: 'retracted', at }];
}

function boundaryDrafts(type: string, payload: Payload, place: Place, { subagent }: Memory): Draft[] {
  const one = (kind: string, fields?: Partial<Draft>): Draft[] => [{ id: place.idOf(kind), kind, ...fields }];
  const { num_turns: turns, thread_name: name, error } = payload;
  if (type === 'compacted') return one('compaction');
  if (type === 'turn_aborted') return one('stop', { reason: 'interrupted' });
  if (type === 'task_complete' && error)
    return one('stop', { reason: 'error', text: fieldOf(error, 'message') ?? fieldOf(payload, 'error') });
  if (subagent) return [];
  if (type === 'thread_rolled_back' && v.is(Count, turns)) return one('withdrawal', { turns });
  if (type === 'thread_name_updated' && typeof name === 'string') return one('title', { text: name, reason: 'person' });
  return [];
}
