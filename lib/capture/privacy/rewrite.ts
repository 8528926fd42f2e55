import { isDeepStrictEqual } from 'node:util';
import type { AgentTraceEvent } from '../../model/event.ts';
import type { Redactor } from '../../redact/redactor.ts';
import { lineOf, readSegmentLines, type SegmentLine } from '../../store/segment-line.ts';
import type { SessionRef, TraceStore } from '../../store/trace-store.ts';
import { commitPlanned, nextGeneration, putSegment } from '../planned-commit.ts';
import type { SessionSecrets } from './session-secrets.ts';

/**
 * A value may be recognised as a secret only after earlier turns have stored it. They are then written again without
 * it, as a new generation, so that no commit of the session holds it. Tells whether that was needed.
 */
export async function removeFromStored(
  store: TraceStore,
  head: SessionRef,
  secrets: SessionSecrets,
  redactor: Redactor,
): Promise<boolean> {
  const manifest = await store.manifest(head);
  const segments: string[] = [];
  // One segment at a time, since a session may be far larger than memory allows.
  for (const oid of manifest.segments) {
    const before = await readSegmentLines(store, manifest, oid);
    secrets.recogniseIn(() => before.map(({ text }) => text));
    const after = before.map((line) => withoutSecrets(line, secrets));
    segments.push(after.every((line, index) => line === before[index]) ? oid : await putSegment(store, after));
  }
  if (isDeepStrictEqual(segments, manifest.segments)) return false;
  await commitPlanned(store, manifest, { generation: nextGeneration(manifest), parents: [], segments }, redactor);
  return true;
}

function withoutSecrets(line: SegmentLine, secrets: SessionSecrets): SegmentLine {
  // A line of a newer format is redacted too, and the redactor takes any object.
  const redacted = line.fields && secrets.removeFrom(line.fields as unknown as AgentTraceEvent);
  return !redacted || isDeepStrictEqual(redacted, line.fields) ? line : lineOf(redacted);
}
