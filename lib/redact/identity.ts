import { withinLimit } from './content.ts';
import { findKnown } from './known-secrets.ts';
import { findSecrets } from './scanner.ts';
import { type Layer, maskMarkers, replaceSpans } from './spans.ts';

/** Words, times, UUIDs, hashes and the ids that model APIs give, alone or joined. No vendor's token has such a shape. */
const PLAIN_ID =
  /^(?:(?:[a-z]{1,12}|\d{1,13}|[\da-f]{8}-[\da-f-]{27}|\d{4}-\d\d-\d\dT[\d:.]{8,16}Z|(?:toolu|msg|call|req|resp|rs|fc)_[A-Za-z\d]{1,60})(?:[:/#.-]|$)){1,6}$|^[\da-f]{1,64}$/;

/** Rules that an id could meet by chance. */
const GUESSES = new Set(['entropy', 'token', 'key']);

/** Redacts a field that joins records to each other. It loses only what is a secret beyond doubt. */
export function redactIdentity(id: string, known: readonly string[]): string {
  if (PLAIN_ID.test(id) && !known.some((secret) => id.includes(secret))) return id;
  const masked = maskMarkers(id);
  const layer: Layer = (text, found) => findKnown(text, known, found);
  const sure = findSecrets(masked, layer).filter(({ rule }) => !GUESSES.has(rule));
  return withinLimit(replaceSpans(id, masked, sure));
}
