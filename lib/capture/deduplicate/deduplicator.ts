import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import type { RedactedEvent } from '../../model/event.ts';
import { foldEvent, groupRecords } from '../../model/fold.ts';
import { EMPTY_TALLY, tallyOf, Tally } from '../../model/tally.ts';
import { omit } from '../../support/fields.ts';
import {
  BODY_NAMES,
  isNewBody,
  isOutdatedBy,
  isOutline,
  outlineOf,
  without,
  type BodyName,
  type Outline,
} from './outline.ts';
import { HashSet } from './hash-set.ts';
import { isProvisional, matchKeys, ProvisionalMatcher, type KnownEvent } from './provisional-matcher.ts';
import { formerKeys, positionKeys, RenamedMatcher } from './renamed-matcher.ts';
import { RepeatedHooks } from './repeated-hooks.ts';

/** A deduplicator between seals. Older events are retired: only counted and hashed, so that a seal costs what is new. */
export const DeduplicatorState = v.object({
  outlines: v.array(v.custom<Outline>(isOutline)),
  /** `sketch` is a saved `HashSet` of the retired events' lookup keys. */
  retired: v.optional(v.object({ tally: Tally, sketch: v.string() })),
});
export type DeduplicatorState = v.InferOutput<typeof DeduplicatorState>;

/** The events that must not be retired: those with one of these lookup keys, or all. */
export type Needed = ReadonlySet<string> | 'all';

/** A record may be part of a retired event, so the seal must start again from the stored session. */
export class HistoryNeeded extends Error {
  readonly needed: Needed;

  constructor(needed: Needed = 'all') {
    super();
    this.needed = needed;
  }
}

/** While a session is open, this many of its latest events are not retired, so a late record finds them at once. */
const RECENT_EVENTS = 200;

interface CloseOptions {
  readonly isOpen?: boolean;
  /** An event is kept if this holds for one of its lookup keys. */
  readonly isNeeded?: (key: string) => boolean;
}

const MISTAKEN_FOR = new Map([
  ['prompt', 'notice'],
  ['notice', 'prompt'],
]);

/** Knows what a session already holds, and so what each further record adds. This is why sealing is idempotent. */
export class Deduplicator {
  readonly #events = new Set<KnownEvent>();
  /** By the event's id, and by the id of each provisional record that it replaced. */
  readonly #byId = new Map<string, KnownEvent>();
  readonly #matcher = new ProvisionalMatcher();
  readonly #renamed = new RenamedMatcher();
  readonly #hooks = new RepeatedHooks();
  readonly #retiredTally: Tally;
  readonly #retired: HashSet;

  constructor({ outlines, retired }: DeduplicatorState) {
    this.#retiredTally = retired?.tally ?? EMPTY_TALLY;
    this.#retired = new HashSet(retired?.sketch);
    for (const [id, parts] of groupRecords(outlines)) this.#register({ id, parts });
  }

  knows(id: string): boolean {
    return this.#byId.has(id);
  }

  /** The mark that an earlier record put on this tool call. */
  markOf<Name extends 'guard' | 'withheld'>(id: string, name: Name): Outline[Name] | undefined {
    return this.#byId.get(id)?.parts.find((part) => part[name])?.[name];
  }

  /** `add` for each record. If that needs retired events, the error tells which any of the records may need. */
  addAll(records: readonly RedactedEvent[]): RedactedEvent[] {
    try {
      return records.flatMap((record) => this.add(record) ?? []);
    } catch (error) {
      throw error instanceof HistoryNeeded ? new HistoryNeeded(new Set(records.flatMap(keysSoughtBy))) : error;
    }
  }

  /** Takes in a record, and gives the part of it that must be stored: undefined if it adds nothing. */
  add(record: RedactedEvent): RedactedEvent | undefined {
    const outline = outlineOf(record);
    const known = this.#find(record.id) ?? this.#findMisread(outline);
    if (known) return isReplay(outline, known) ? undefined : this.#extend(known, record, outline, { id: known.id });
    if (record.kind === 'retracted' || this.#hooks.isRepeat(outline)) return undefined;

    const match = this.#findRenamed(outline) ?? this.#matcher.find(outline);
    if (!match) {
      if (record.provisional && matchKeys(outline).some((key) => this.#retired.mayHave(key))) throw new HistoryNeeded();
      this.#register({ id: record.id, parts: [outline] });
      return record;
    }
    const link = record.provisional ? { id: match.id, replaces: record.id } : { id: record.id, replaces: match.id };
    match.id = link.id;
    this.#byId.set(record.id, match);
    return this.#extend(match, record, outline, link);
  }

  /** Counts the whole session, and saves the events that no record is likely to add to in their retired form. */
  close({ isOpen = true, isNeeded }: CloseOptions): { tally: Tally; saved: DeduplicatorState } {
    const firstRecent = this.#events.size - (isOpen ? RECENT_EVENTS : 0);
    const isKept = (event: KnownEvent, index: number): boolean =>
      index >= firstRecent ||
      isProvisional(event) ||
      this.#hooks.isRecent(event) ||
      (isOpen && isNamedStart(event)) ||
      (isNeeded !== undefined && lookupKeysOf(event).some(isNeeded));
    const [kept, retiring]: [KnownEvent[], KnownEvent[]] = [[], []];
    [...this.#events].forEach((event, index) => (isKept(event, index) ? kept : retiring).push(event));
    const outlines = kept.flatMap(({ parts }) => parts);
    const tally = tallyOf(
      retiring.flatMap(({ parts }) => parts),
      this.#retiredTally,
    );
    const hashes = this.#retired.save(retiring.flatMap(lookupKeysOf));
    return { tally: tallyOf(outlines, tally), saved: { outlines, retired: { tally, sketch: hashes } } };
  }

  #find(id: string): KnownEvent | undefined {
    const known = this.#byId.get(id);
    if (!known && this.#retired.mayHave(id)) throw new HistoryNeeded();
    return known;
  }

  /** The event that an older reader made of this message, when it took a notice for a prompt or the reverse. */
  #findMisread(outline: Outline): KnownEvent | undefined {
    const [id] = mistakenIds(outline);
    const event = id === undefined ? undefined : this.#find(id);
    const isMisread = event?.parts.every((part) => part.source === 'hook' || isOutdatedBy(outline, part));
    return isMisread || event?.parts.some((part) => part.kind === outline.kind) ? event : undefined;
  }

  #findRenamed(outline: Outline): KnownEvent | undefined {
    if (formerKeys(outline).some((key) => this.#retired.mayHave(key))) throw new HistoryNeeded();
    return this.#renamed.take(outline);
  }

  #register(event: KnownEvent): void {
    this.#events.add(event);
    for (const id of idsOf(event)) this.#byId.set(id, event);
    this.#matcher.add(event);
    this.#renamed.add(event);
    for (const part of event.parts) this.#hooks.add(part, event);
  }

  #extend(
    event: KnownEvent,
    record: RedactedEvent,
    outline: Outline,
    link: { id: string; replaces?: string },
  ): RedactedEvent | undefined {
    const carried = BODY_NAMES.filter((name) => outline.bodies?.[name]);
    const repeated = carried.filter((name) => !isNewBody(name, outline, event.parts));
    const part = Object.assign(withoutBodies(outline, repeated), link);
    const addsNothing = repeated.length === carried.length && !link.replaces && sameEvent(event, part);
    const isReread = event.parts.some((held) => isOutdatedBy(part, held));
    if (addsNothing && !isReread) return undefined;
    // A newer reader's record that changes nothing is not stored, but it may be what says when the event began.
    event.parts.push(part);
    this.#hooks.add(part, event);
    if (addsNothing) return undefined;
    return Object.assign(without(record, repeated), link, isReread ? startOf(event) : undefined);
  }
}

function mistakenIds({ id, kind, reader }: Outline): string[] {
  const mistaken = MISTAKEN_FOR.get(kind);
  return mistaken && reader && id.startsWith(`${kind}:`) ? [mistaken + id.slice(kind.length)] : [];
}

/** An agent may report one start again with every turn. */
function isNamedStart({ id, parts: [first] }: KnownEvent): boolean {
  return first?.kind === 'session-start' && first.source === 'hook' && !id.startsWith('hook:');
}

/** A subagent's transcript may begin with a copy of its parent's conversation, which stays the parent's. */
function isReplay({ source, subagent }: Outline, { parts }: KnownEvent): boolean {
  const isParents = (part: Outline): boolean => part.source === 'transcript' && part.subagent === undefined;
  return (
    source === 'transcript' &&
    subagent !== undefined &&
    parts.every((part) => part.source === 'hook' || isParents(part)) &&
    parts.some(isParents)
  );
}

function withoutBodies(outline: Outline, names: readonly BodyName[]): Outline {
  return Object.assign(without(outline, names), { bodies: omit(outline.bodies ?? {}, names) });
}

function startOf({ id, parts }: KnownEvent): Pick<Outline, 'at' | 'seq'> {
  const { at, seq } = foldEvent(id, parts);
  return { at, seq };
}

function sameEvent({ id, parts }: KnownEvent, part: Outline): boolean {
  const fold = (outlines: readonly Outline[]): Outline => ({
    ...foldEvent(id, outlines),
    bodies: undefined,
    reader: 0,
  });
  return isDeepStrictEqual(fold(parts), fold([...parts, part]));
}

function idsOf({ parts }: KnownEvent): string[] {
  const ids = parts.map(({ id }) => id);
  for (const { replaces } of parts) if (replaces !== undefined) ids.push(replaces);
  return ids;
}

/** Every lookup key under which `add` looks for this record's event. */
function keysSoughtBy(record: RedactedEvent): string[] {
  const byContent = record.provisional ? matchKeys(outlineOf(record)) : [];
  return [record.id, ...mistakenIds(record), ...formerKeys(record), ...byContent];
}

/** Everything by which a later record could turn out to be part of this event. */
function lookupKeysOf(event: KnownEvent): string[] {
  const isUnclaimed = event.parts.every(({ source }) => source === 'transcript');
  const names = new Set([...idsOf(event), ...positionKeys(event)]);
  if (isUnclaimed) for (const part of event.parts) for (const key of matchKeys(part)) names.add(key);
  return [...names];
}
