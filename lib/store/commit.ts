import { blobOf, commitOf, treeOf, type NewObject } from '../git/objects.ts';
import { putObject, swapRef } from '../git/write.ts';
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

const NOBODY = { name: 'libra', email: 'libra@localhost' };

/** Writes one commit and moves the session's ref to it. Throws `ref-moved` if another process got there first. */
export async function commitSession(store: TraceStore, change: SessionChange): Promise<Committed> {
  const { repository } = store;
  const { objects, commit, segments } = await draftCommit(store, change);
  const written = await Promise.all(objects.map((object) => putObject(repository, object)));
  await assertStored(store, change.summary, [...written, ...change.parents, ...change.segments]);
  await swapRef(repository, refOf(change.summary), commit, change.expected);
  return { commit, segments };
}

/** The commit that a change makes, with the objects that it adds. */
export async function draftCommit(
  store: TraceStore,
  { summary, parents, records, segments: kept }: SessionChange,
): Promise<Committed & { readonly objects: NewObject[] }> {
  const author = (await store.identity()) ?? NOBODY;
  const summaryFile = blobOf(`${JSON.stringify(summary, undefined, 2)}\n`);
  const added = records.length > 0 ? [blobOf(formatRecords(records))] : [];
  const segments = [...new Set([...kept, ...added.map(({ oid }) => oid)])];
  const files = segments.map((oid) => ({ path: oid + SEGMENT_SUFFIX, oid }));
  const tree = treeOf([...files, { path: SUMMARY_FILE, oid: summaryFile.oid }]);
  const commit = commitOf({ tree: tree.oid, parents, author, message: messageFor(summary) });
  return { objects: [commit, tree, summaryFile, ...added], commit: commit.oid, segments };
}

/** A ref to a missing object would make the user's `git fetch` and `git gc` fail. */
export async function assertStored(store: TraceStore, session: SessionKey, oids: readonly string[]): Promise<void> {
  const found = await Promise.all(oids.map((oid) => store.checker.read(oid)));
  if (found.includes(undefined)) throw damaged(session, `git cannot find object ${oids[found.indexOf(undefined)]}`);
}

function messageFor(summary: Summary | Tombstone): string {
  return `${summary.agent}: ${isTombstone(summary) ? 'forgotten' : summary.title || 'new session'}\n`;
}
