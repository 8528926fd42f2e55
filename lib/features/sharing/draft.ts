import { loadProgress, readProgress, saveProgress } from '../../capture/progress.ts';
import { outlineOf, type Outline } from '../../capture/deduplicate/outline.ts';
import { putBlob } from '../../git/write.ts';
import type { SessionKey } from '../../model/event.ts';
import { type Summary } from '../../model/summary.ts';
import { summaryOf, tallyOf } from '../../model/tally.ts';
import type { Redactor } from '../../redact/redactor.ts';
import { commitSession } from '../../store/commit.ts';
import type { TraceStore } from '../../store/trace-store.ts';
import { mapConcurrently } from '../../support/collections.ts';
import { rememberRemoved } from './text/fingerprints.ts';
import type { Line } from './text/line.ts';
import type { Version } from './version.ts';

/** A commit that a merge or a scrub means to write. */
export interface Draft {
  readonly generation: number;
  readonly parents: readonly string[];
  /** Each is a stored segment's id, or the lines of a new one. */
  readonly segments: readonly (string | readonly Line[])[];
}

/** The segments, with new lines for each one that `change` changes. */
export function withChanges(
  segments: readonly string[],
  lines: readonly (readonly Line[])[],
  change: (line: Line) => Line,
): Draft['segments'] {
  return segments.map((oid, index) => {
    const before = lines[index] ?? [];
    const after = before.map(change);
    return after.every((line, i) => line === before[i]) ? oid : after;
  });
}

/** Commits the draft in the place of `ours`. Throws `ref-moved` if the session has moved on. */
export async function commitDraft(
  store: TraceStore,
  ours: Version,
  draft: Draft,
  redactor: Redactor,
): Promise<Version> {
  const stored = await mapConcurrently(draft.segments, 8, async (segment) =>
    typeof segment === 'string' ? segment : putBlob(store.repository, segment.map(({ text }) => `${text}\n`).join('')),
  );
  const outlines: Outline[] = [];
  for (const oid of new Set(stored)) {
    for (const record of (await store.segment(ours, oid)).records) outlines.push(outlineOf(record));
  }
  const summary = withoutSecrets(summaryOf(ours, draft.generation, tallyOf(outlines)), redactor);
  const change = { summary, expected: ours.commit, parents: draft.parents, segments: stored, records: [] };
  return { agent: ours.agent, id: ours.id, summary, ...(await commitSession(store, change)) };
}

/** After a session has left old text behind. Sealing keeps its place in the transcripts, and so reads none of it again. */
export async function noteRewritten(store: TraceStore, session: SessionKey, removed: readonly string[]): Promise<void> {
  rememberRemoved(store.repository, session, removed);
  if (!readProgress(store.repository, session)) return;
  const progress = await loadProgress(store, session);
  if (progress !== 'forgotten') saveProgress(store.repository, session, progress);
}

/** A title is a prompt on one line, where a rule may match that did not match the prompt. */
function withoutSecrets(summary: Summary, redactor: Redactor): Summary {
  return { ...summary, title: redactor.text(summary.title) };
}
