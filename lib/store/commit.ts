import type { ObjectWriter } from '../git/object-writer.ts';
import { openWriter, swapRef } from '../git/write.ts';
import type { RedactedEvent, SessionKey } from '../model/event.ts';
import { formatRecords } from '../model/record.ts';
import { damaged, isTombstone, type Summary, type Tombstone } from '../model/summary.ts';
import { refOf, SEGMENT_SUFFIX, SUMMARY_FILE } from './layout.ts';
import type { TraceStore } from './trace-store.ts';

export interface SessionChange {
  readonly summary: Summary | Tombstone;
  /** Where the ref must still be; undefined if it must not exist. */
  readonly expected: string | undefined;
  /** None for the first commit of a generation. */
  readonly parents: readonly string[];
  /** The stored segments that the session keeps. */
  readonly segments: readonly string[];
  /** These become one more segment. */
  readonly records: readonly RedactedEvent[];
}

export interface Committed {
  readonly commit: string;
  readonly segments: readonly string[];
}

/** The author of commits where the user has given git no name. */
const DEFAULT_AUTHOR = { name: 'libra', email: 'libra@localhost' };

/** Writes one commit and moves the session's ref to it. Throws `ref-moved` if another process got there first. */
export async function commitSession(store: TraceStore, change: SessionChange): Promise<Committed> {
  await assertStored(store, change.summary, [...change.parents, ...change.segments]);
  using writer = openWriter(store.repository);
  const committed = await writeChange(store, writer, change);
  await assertStored(store, change.summary, await writer.finish());
  await swapRef(store.repository, refOf(change.summary), committed.commit, change.expected);
  return committed;
}

/** Gives `writer` the objects of a change: its new segment, its summary and its commit. */
export async function writeChange(
  store: TraceStore,
  writer: ObjectWriter,
  { summary, parents, records, segments: kept }: SessionChange,
): Promise<Committed> {
  const [identity, summaryBlob, ...added] = await Promise.all([
    store.identity(),
    writer.blob(`${JSON.stringify(summary, undefined, 2)}\n`),
    ...(records.length > 0 ? [writer.blob(formatRecords(records))] : []),
  ]);
  const segments = [...new Set([...kept, ...added])];
  const files = new Map(segments.map((oid) => [oid + SEGMENT_SUFFIX, oid])).set(SUMMARY_FILE, summaryBlob);
  const author = identity ?? DEFAULT_AUTHOR;
  return { commit: await writer.commit({ files, parents, author, message: messageFor(summary) }), segments };
}

/** A ref to a missing object would make the user's `git fetch` and `git gc` fail. */
export async function assertStored(store: TraceStore, session: SessionKey, oids: readonly string[]): Promise<void> {
  const found = await Promise.all(oids.map((oid) => store.checker.read(oid)));
  if (found.includes(undefined)) throw damaged(session, `git cannot find object ${oids[found.indexOf(undefined)]}`);
}

function messageFor(summary: Summary | Tombstone): string {
  return `${summary.agent}: ${isTombstone(summary) ? 'forgotten' : summary.title || 'new session'}\n`;
}
