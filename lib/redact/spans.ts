import { markerFor } from '../model/marker.ts';

/** Where a secret stands in a text, and the rule that found it. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly rule: string;
}

/** One way of finding secrets. It adds to `found`, and may read what earlier layers put there. */
export type Layer = (text: string, found: Span[]) => void;

// Only words count as a rule's name, so a secret written in the form of a marker is still redacted.
const MARKERS =
  /\[(?:REDACTED:[a-z\d]{1,14}(?:-[a-z\d]{1,14}){0,3}|(?:omitted: |image: (?:[\w.+/-]{1,60}, )?)\d+ bytes, sha256:[\da-f]{64})\]/g;

/** Turns libra's own markers into asterisks, which no rule takes for a secret or for the name of one. */
export function maskMarkers(text: string): string {
  return text.replace(MARKERS, (marker) => '*'.repeat(marker.length));
}

/** Puts a marker in the place of each span. Spans that overlap get one marker, and markers already there stay whole. */
export function replaceSpans(text: string, masked: string, spans: readonly Span[]): string {
  const isMasked = (at: number): boolean => masked[at] !== text[at];
  const cutsMarker = (at: number): boolean => isMasked(at) && text[at] !== '[';
  let result = '';
  let done = 0;
  for (const span of merge(spans)) {
    let { start, end } = span;
    while (start < end && isMasked(start)) start++;
    while (end > start && cutsMarker(end)) end--;
    if (start >= end) continue;
    result += text.slice(done, start) + markerFor(span.rule);
    done = end;
  }
  return result + text.slice(done);
}

/** Of spans that overlap, the one found first gives the name, unless it was a guess from entropy. */
function merge(spans: readonly Span[]): Span[] {
  const ranked = spans.map((span, order) => ({ ...span, rank: span.rule === 'entropy' ? Infinity : order }));
  const merged: { start: number; end: number; rule: string; rank: number }[] = [];
  for (const span of ranked.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) merged.push(span);
    else Object.assign(last, span.rank < last.rank && span, { start: last.start, end: Math.max(last.end, span.end) });
  }
  return merged;
}
