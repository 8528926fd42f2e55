import { putBlob, putCommit, putTree, swapRef } from '../git/write.ts';
import type { RedactedEvent } from '../model/event.ts';
import { formatRecords } from '../model/record.ts';
import { damaged } from '../model/stored-summary.ts';
import { isTombstone, type Summary, type Tombstone } from '../model/summary.ts';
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
  const { summary, parents, records } = change;
  const [author = NOBODY, summaryOid, ...added] = await Promise.all([
    store.identity(),
    putBlob(repository, `${JSON.stringify(summary, undefined, 2)}\n`),
    ...(records.length > 0 ? [putBlob(repository, formatRecords(records))] : []),
  ]);
  const segments = [...new Set([...change.segments, ...added])];
  const files = segments.map((oid) => ({ path: oid + SEGMENT_SUFFIX, oid }));
  const tree = await putTree(repository, [...files, { path: SUMMARY_FILE, oid: summaryOid }]);
  const commit = await putCommit(repository, { tree, parents, author, message: messageFor(summary) });

  // A ref to a missing object would make the user's `git fetch` and `git gc` fail.
  const needed = [commit, tree, summaryOid, ...parents, ...segments];
  const found = await Promise.all(needed.map((oid) => store.checker.read(oid)));
  if (found.includes(undefined)) throw damaged(summary, `git cannot find object ${needed[found.indexOf(undefined)]}`);
  await swapRef(repository, refOf(summary), commit, change.expected);
  return { commit, segments };
}

function messageFor(summary: Summary | Tombstone): string {
  return `${summary.agent}: ${isTombstone(summary) ? 'forgotten' : summary.title || 'new session'}\n`;
}
