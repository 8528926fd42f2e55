import type { Guard } from '../model/event.ts';
import { findGuardedLines } from './guards/bodies.ts';
import type { GuardFor } from './guards/paths.ts';
import { findKnown, type KnownSecret } from './known-secrets.ts';
import { secretsIn } from './repeats.ts';
import { findSecrets } from './scanner.ts';
import { type Layer, maskMarkers, replaceSpans, type Span } from './spans.ts';
import { sweep } from './sweep.ts';

export interface TextRules {
  /** The user's own patterns. */
  readonly patterns: readonly Layer[];
  readonly allow: readonly string[];
  readonly neverRecord: readonly string[];
  /** Values to remove wherever they stand. */
  readonly known: readonly KnownSecret[];
}

export type RedactText = (text: string, guard?: Guard) => string;

/** A marker can bring a name and a value closer, so text is scanned until nothing changes. Two passes are usual. */
const MAX_PASSES = 8;

/** `onSecret` is given each value that is taken out as a secret. */
export function textRedactor(rules: TextRules, guardFor: GuardFor, onSecret: (value: string) => void): RedactText {
  const extra = repositoryLayer(rules);
  const pass = (text: string, guard: Guard | undefined): string => {
    let clues = sweep(text);
    const masked = clues.topics.includes('marker') ? maskMarkers(text) : text;
    if (masked !== text) clues = sweep(masked);
    const found = withoutAllowed(findSecrets(masked, extra, clues), masked, rules.allow);
    const guarded: Span[] = [];
    const mayBeGuarded = guard || rules.neverRecord.length > 0 || clues.topics.includes('credential-file');
    if (mayBeGuarded) findGuardedLines(masked, guard, guardFor, guarded);
    if (found.length + guarded.length === 0) return text;
    for (const value of secretsIn(text, found, guarded)) onSecret(value);
    const dropped = guarded.filter(({ rule }) => rule === 'never-record');
    return replaceSpans(text, masked, [...dropped, ...found, ...guarded]);
  };
  return (text, guard) => {
    let current = text;
    for (let count = 0; count < MAX_PASSES; count++) {
      const next = pass(current, guard);
      if (next === current) break;
      current = next;
    }
    return current;
  };
}

function repositoryLayer({ known, patterns }: TextRules): Layer {
  return (text, found) => {
    findKnown(text, known, found);
    for (const findMatches of patterns) findMatches(text, found);
  };
}

/** Leaves out what lies within an allowed value. */
function withoutAllowed(found: Span[], text: string, allow: readonly string[]): Span[] {
  if (allow.length === 0) return found;
  const isWithin = ({ start, end }: Span, value: string): boolean =>
    value.length >= end - start && text.slice(Math.max(0, end - value.length), start + value.length).includes(value);
  return found.filter((span) => !allow.some((value) => isWithin(span, value)));
}
