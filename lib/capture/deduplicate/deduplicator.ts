import { isDeepStrictEqual } from 'node:util';
import type { Guard, RedactedEvent } from '../../model/event.ts';
import { foldEvent, groupRecords } from '../../model/fold.ts';
import { EMPTY_TALLY, tallyOf, type Tally } from '../../model/tally.ts';
import { omit } from '../../support/fields.ts';
import { BODY_NAMES, isNewBody, outlineOf, without, type BodyName, type Outline } from './outline.ts';
import { HashSet } from './hash-set.ts';
import { isProvisional, matchKeys, ProvisionalMatcher, type Entry } from './provisional-matcher.ts';

/** A ledger between seals. Older events are only counted and sketched, so that a seal costs what is new. */
export interface DeduplicatorState {
  readonly outlines: readonly Outline[];
  readonly retired?: { readonly tally: Tally; readonly sketch: string };
}

/** A record may be part of a retired event. The seal starts again with a ledger of the whole session. */
export class HistoryNeeded extends Error {}

/** Knows what a session already holds, and so what each further record adds. This is why sealing is idempotent. */
export class Deduplicator {
  readonly #entries = new Set<Entry>();
  /** By the event's id, and by the id of each provisional record that it replaced. */
  readonly #byId = new Map<string, Entry>();
  readonly #twins = new ProvisionalMatcher();
  readonly #retiredTally: Tally;
  readonly #retired: HashSet;

  constructor({ outlines, retired }: DeduplicatorState) {
    this.#retiredTally = retired?.tally ?? EMPTY_TALLY;
    this.#retired = new HashSet(retired?.sketch);
    for (const [id, parts] of groupRecords(outlines)) this.#enter({ id, parts });
  }

  knows(id: string): boolean {
    return this.#byId.has(id);
  }

  /** The guard that an earlier record put on this tool call. */
  guardOf(id: string): Guard | undefined {
    return this.#byId.get(id)?.parts.find(({ guard }) => guard)?.guard;
  }

  /** Takes in a record, and gives the part of it that must be stored: undefined if it adds nothing. */
  add(record: RedactedEvent): RedactedEvent | undefined {
    const outline = outlineOf(record);
    const known = this.#byId.get(record.id);
    if (known) return this.#extend(known, record, outline, { id: known.id });
    if (this.#retired.mayHave(record.id)) throw new HistoryNeeded();

    const twin = this.#twins.find(outline);
    if (!twin) {
      if (record.provisional && matchKeys(outline).some((key) => this.#retired.mayHave(key))) throw new HistoryNeeded();
      this.#enter({ id: record.id, parts: [outline] });
      return record;
    }
    const link = record.provisional ? { id: twin.id, replaces: record.id } : { id: record.id, replaces: twin.id };
    twin.id = link.id;
    this.#byId.set(record.id, twin);
    return this.#extend(twin, record, outline, link);
  }

  /** Counts the whole session, and saves all but the latest `keep` events in their retired form. */
  close(keep: number): { tally: Tally; saved: DeduplicatorState } {
    const entries = [...this.#entries];
    const isKept = (entry: Entry, index: number): boolean => index >= entries.length - keep || isProvisional(entry);
    const outlines = entries.filter(isKept).flatMap(({ parts }) => parts);
    const retiring = entries.filter((entry, index) => !isKept(entry, index));
    const tally = tallyOf(
      retiring.flatMap(({ parts }) => parts),
      this.#retiredTally,
    );
    const sketch = this.#retired.save(retiring.flatMap(namesOf));
    return { tally: tallyOf(outlines, tally), saved: { outlines, retired: { tally, sketch } } };
  }

  #enter(entry: Entry): void {
    this.#entries.add(entry);
    for (const id of idsOf(entry)) this.#byId.set(id, entry);
    this.#twins.add(entry);
  }

  #extend(
    entry: Entry,
    record: RedactedEvent,
    outline: Outline,
    link: { id: string; replaces?: string },
  ): RedactedEvent | undefined {
    const carried = BODY_NAMES.filter((name) => outline.bodies?.[name]);
    const repeated = carried.filter((name) => !isNewBody(name, outline, entry.parts));
    const part = Object.assign(withoutPrints(outline, repeated), link);
    const addsNothing = repeated.length === carried.length && !link.replaces && sameEvent(entry, part);
    if (addsNothing) return undefined;
    entry.parts.push(part);
    return Object.assign(without(record, repeated), link);
  }
}

function withoutPrints(outline: Outline, names: readonly BodyName[]): Outline {
  return Object.assign(without(outline, names), { bodies: omit(outline.bodies ?? {}, names) });
}

function sameEvent({ id, parts }: Entry, part: Outline): boolean {
  const fold = (outlines: readonly Outline[]): Outline => ({ ...foldEvent(id, outlines), bodies: undefined });
  return isDeepStrictEqual(fold(parts), fold([...parts, part]));
}

function idsOf({ parts }: Entry): string[] {
  const ids = parts.map(({ id }) => id);
  for (const { replaces } of parts) if (replaces !== undefined) ids.push(replaces);
  return ids;
}

/** Everything by which a later record could turn out to be part of this event. */
function namesOf(entry: Entry): string[] {
  const isUnclaimed = entry.parts.every(({ source }) => source === 'transcript');
  const names = new Set(idsOf(entry));
  if (isUnclaimed) for (const part of entry.parts) for (const key of matchKeys(part)) names.add(key);
  return [...names];
}
