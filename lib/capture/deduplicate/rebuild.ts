import type { SessionKey } from '../../model/event.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { quickHash } from '../../support/quick-hash.ts';
import { Deduplicator, type DeduplicatorState, type Needed } from './deduplicator.ts';
import { outlineOf, type Outline } from './outline.ts';

/** About 20 MB of outlines. A session with more is read twice, so that it is never in memory all at once. */
const MOST_OUTLINES = 20_000;

/** A segment, and the time of its first record. */
interface DatedSegment {
  readonly oid: string;
  readonly at: string;
}

/** What a deduplicator knows of stored segments. In a long session, the older events are retired unless `needed`. */
export async function rebuildState(
  store: TraceStore,
  session: SessionKey,
  segments: readonly string[],
  needed: Needed = new Set(),
): Promise<DeduplicatorState> {
  const outlines: Outline[] = [];
  for (const oid of segments) {
    if (needed !== 'all' && outlines.length > MOST_OUTLINES) {
      outlines.length = 0;
      return rebuildInSteps(store, session, segments, needed);
    }
    for (const record of (await store.segment(session, oid)).records) outlines.push(outlineOf(record));
  }
  return { outlines };
}

/** Goes through the segments in order of time, and retires each event once all its records have been seen. */
async function rebuildInSteps(
  store: TraceStore,
  session: SessionKey,
  segments: readonly string[],
  needed: ReadonlySet<string>,
): Promise<DeduplicatorState> {
  const { inOrder, lastHolders } = await survey(store, session, segments);
  const unread = new Set<DatedSegment | undefined>(inOrder);
  const isNeeded = (key: string): boolean => needed.has(key) || unread.has(lastHolders.get(shortHashOf(key)));
  let state: DeduplicatorState = { outlines: [] };
  let limit = MOST_OUTLINES;
  for (const segment of inOrder) {
    if (state.outlines.length > limit) {
      state = new Deduplicator(state).close({ isNeeded }).saved;
      limit = state.outlines.length + MOST_OUTLINES;
    }
    for (const record of (await store.segment(session, segment.oid)).records) state.outlines.push(outlineOf(record));
    unread.delete(segment);
  }
  return state;
}

/** The segments in order of time, and for the hash of each event's id, the last of them that names it. */
async function survey(
  store: TraceStore,
  session: SessionKey,
  segments: readonly string[],
): Promise<{ inOrder: DatedSegment[]; lastHolders: Map<number, DatedSegment> }> {
  const dated: DatedSegment[] = [];
  const lastHolders = new Map<number, DatedSegment>();
  for (const oid of segments) {
    const { records } = await store.segment(session, oid);
    const segment = { oid, at: records[0]?.at ?? '' };
    dated.push(segment);
    for (const hash of records.flatMap(({ id, replaces = id }) => [id, replaces]).map(shortHashOf)) {
      if (segment.at >= (lastHolders.get(hash)?.at ?? '')) lastHolders.set(hash, segment);
    }
  }
  return { inOrder: dated.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at)), lastHolders };
}

/** Small enough for V8 to keep without an object. Two ids with one hash only delay an event's retirement. */
const shortHashOf = (id: string): number => quickHash(id) & 0x3fff_ffff;
