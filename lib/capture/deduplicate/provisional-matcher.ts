import { addTo } from '../../support/collections.ts';
import type { Outline } from './outline.ts';

/** One event as far as it is known. */
export interface KnownEvent {
  id: string;
  readonly parts: Outline[];
}

const MATCHED_KINDS = new Set(['prompt', 'notice', 'reply', 'stop', 'compaction', 'tool-use', 'title']);
const NEAR_MS = 60_000;

/** What two records must share to be one event: their content or, failing that, the turn that they open or close. */
export function matchKeys({ kind, subagent = '', bodies, reason, tool, call, turn_id, final }: Outline): string[] {
  if (!MATCHED_KINDS.has(kind) || (tool && !bodies?.input && tool.name === undefined)) return [];
  const thread = `${kind} ${subagent}`;
  if (kind === 'compaction') return [thread];
  if (kind === 'stop') return [`${thread} ${reason}`];
  if (tool) return [`${thread} ${call ?? `${tool.name} ${bodies?.input?.[0]}`}`];
  const byContent = bodies?.text ? [`${thread} ${bodies.text[0]}`] : [];
  return turn_id !== undefined && (kind === 'prompt' || final)
    ? [...byContent, `${thread} turn ${turn_id}`]
    : byContent;
}

/** 0.1.0 did not mark a hook's compaction as provisional where it read no transcript of the agent's. */
export function isProvisional({ parts }: KnownEvent): boolean {
  return parts.every(({ provisional, kind, id }) => provisional || (kind === 'compaction' && id.startsWith('hook:')));
}

/** Finds the event that a provisional record is part of, or the provisional event that a transcript's record replaces. */
export class ProvisionalMatcher {
  readonly #all = new Map<string, KnownEvent[]>();
  readonly #provisional = new Map<string, KnownEvent[]>();
  /** Events that are not in `#all` yet. Only a provisional record needs that index, and an import has none. */
  readonly #unindexed: KnownEvent[] = [];
  readonly #prompts: KnownEvent[] = [];

  add(event: KnownEvent): void {
    this.#unindexed.push(event);
    if (event.parts[0]?.kind === 'prompt') this.#prompts.push(event);
    if (isProvisional(event)) addToIndex(this.#provisional, event);
  }

  find(outline: Outline): KnownEvent | undefined {
    if (outline.provisional) for (const event of this.#unindexed.splice(0)) addToIndex(this.#all, event);
    const index = outline.provisional ? this.#all : outline.source === 'transcript' ? this.#provisional : undefined;
    if (!index?.size) return undefined;
    for (const key of matchKeys(outline)) {
      const candidates = (index.get(key) ?? []).filter(
        (event) => hasRoomFor(outline, event) && canBeSameTurn(outline, event) && !this.#isOfOtherTurn(outline, event),
      );
      if (candidates.length > 0)
        return candidates.reduce((a, b) => (distance(outline, b) < distance(outline, a) ? b : a));
    }
    return undefined;
  }

  /** Whether an event with no time to go by follows, in the transcript, another prompt than that of the hook's turn. */
  #isOfOtherTurn({ turn_id }: Outline, { parts: [first] }: KnownEvent): boolean {
    if (!first?.undated || turn_id === undefined) return false;
    const latestWith = (test: (part: Outline) => boolean) => this.#prompts.findLast(({ parts }) => parts.some(test));
    const hooks = latestWith((part) => part.turn_id === turn_id);
    return hooks !== undefined && hooks !== latestWith(({ seq = Infinity }) => seq <= (first.seq ?? 0));
  }
}

function addToIndex(index: Map<string, KnownEvent[]>, event: KnownEvent): void {
  for (const key of new Set(event.parts.flatMap(matchKeys))) addTo(index, key, event);
}

/**
 * An event has at most one record of each role. Hooks report a tool call's start and its end apart, and an agent may
 * keep a provisional transcript beside its history.
 */
export function roleOf({ source, ended_at, provisional }: Outline): string | undefined {
  if (source === 'transcript' && provisional) return 'provisional-transcript';
  return source === 'hook' && ended_at !== undefined ? 'hook-end' : source;
}

function hasRoomFor(outline: Outline, { parts }: KnownEvent): boolean {
  return parts.every((part) => roleOf(part) !== roleOf(outline));
}

/** A message typed during one turn may be delivered in the next, but never in an earlier one. */
function canBeSameTurn(outline: Outline, { parts: [other] }: KnownEvent): boolean {
  if (!other || outline.kind === 'compaction' || !outline.turn_id || !other.turn_id) return true;
  const [hook, transcript] = outline.provisional ? [outline, other] : [other, outline];
  return hook.turn_id === transcript.turn_id || (outline.kind !== 'reply' && hook.at <= transcript.at);
}

/** The same turn comes first, then the nearest in time; of those that are all far off, the earliest. */
function distance(outline: Outline, { parts: [other] }: KnownEvent): number {
  const gap = Math.min(NEAR_MS, Math.abs(Date.parse(outline.at) - Date.parse(other?.at ?? outline.at)));
  return outline.turn_id === other?.turn_id ? gap : gap + 2 * NEAR_MS;
}
