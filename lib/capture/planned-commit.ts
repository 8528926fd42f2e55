import { rebuildState } from './deduplicate/rebuild.ts';
import { putBlob } from '../git/write.ts';
import type { Summary } from '../model/summary.ts';
import { summaryOf, tallyOf } from '../model/tally.ts';
import type { Redactor } from '../redact/redactor.ts';
import { commitSession } from '../store/commit.ts';
import type { Manifest, TraceStore } from '../store/trace-store.ts';
import { mapConcurrently } from '../support/collections.ts';
import type { SegmentLine } from '../store/segment-line.ts';

/** A commit that a merge, a scrub or a seal means to write. */
export interface PlannedCommit {
  readonly generation: number;
  readonly parents: readonly string[];
  /** Each is a stored segment's id, or the lines of a new one. */
  readonly segments: readonly (string | readonly SegmentLine[])[];
}

/** Applies `change` to every line. A segment in which no line changes keeps its id. */
export function withChanges(
  segments: readonly string[],
  lines: readonly (readonly SegmentLine[])[],
  change: (line: SegmentLine) => SegmentLine,
): PlannedCommit['segments'] {
  return segments.map((oid, index) => {
    const before = lines[index] ?? [];
    const after = before.map(change);
    return after.every((line, i) => line === before[i]) ? oid : after;
  });
}

/** Writes the commit in the place of `ours`. Throws `ref-moved` if the session has moved on. */
export async function commitPlanned(
  store: TraceStore,
  ours: Manifest,
  planned: PlannedCommit,
  redactor: Redactor,
): Promise<Manifest> {
  const stored = await mapConcurrently(planned.segments, 8, async (segment) =>
    typeof segment === 'string' ? segment : putSegment(store, segment),
  );
  const { outlines, retired } = await rebuildState(store, ours, [...new Set(stored)]);
  const summary = withoutSecrets(summaryOf(ours, planned.generation, tallyOf(outlines, retired?.tally)), redactor);
  const change = { summary, expected: ours.commit, parents: planned.parents, segments: stored, records: [] };
  return { agent: ours.agent, id: ours.id, summary, ...(await commitSession(store, change)) };
}

export function putSegment({ repository }: TraceStore, lines: readonly SegmentLine[]): Promise<string> {
  return putBlob(repository, lines.map(({ text }) => `${text}\n`).join(''));
}

/** A title joins a prompt's lines, so a rule may match it that did not match the prompt. */
function withoutSecrets(summary: Summary, redactor: Redactor): Summary {
  return { ...summary, title: redactor.text(summary.title) };
}

/** Capped, because a remote may send the highest valid generation, and a higher one could not be read back. */
export const nextGeneration = (...manifests: readonly Pick<Manifest, 'summary'>[]): number =>
  Math.min(Number.MAX_SAFE_INTEGER, Math.max(1, ...manifests.map(({ summary }) => summary.generation)) + 1);
