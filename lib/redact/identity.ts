import { withinLimit } from './content.ts';
import { findKnown, type KnownSecret } from './known-secrets.ts';
import { findSecrets } from './scanner.ts';
import { type Layer, maskMarkers, replaceSpans } from './spans.ts';

/** A time, a UUID, a hash or an id from a model's API, with words around it. No vendor's token has such a shape. */
const PLAIN_ID = /^(?:[a-z]+:)*(?:[\da-f-]+|[\d:.TZ-]+|(?:toolu|msg|call|resp)_\w+)(?::[a-z\d]{1,12})*$/;

/** The shortest token that a vendor's rule can match. */
const SHORTEST_TOKEN = 16;

/** Rules that an id could match by chance. */
const GUESSES = new Set(['entropy', 'token', 'key']);

/** Redacts a field that joins records to each other. It loses only what is a secret beyond doubt. */
export function redactIdentity(id: string, known: readonly KnownSecret[]): string {
  if ((id.length < SHORTEST_TOKEN || PLAIN_ID.test(id)) && !known.some(({ value }) => id.includes(value))) return id;
  const masked = maskMarkers(id);
  const layer: Layer = (text, found) => findKnown(text, known, found);
  const sure = findSecrets(masked, layer).filter(({ rule }) => !GUESSES.has(rule));
  return withinLimit(replaceSpans(id, masked, sure));
}
