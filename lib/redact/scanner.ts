import { decodeEscapes } from './decoding.ts';
import { findCookies } from './layers/cookies.ts';
import { findInManifests } from './layers/manifests.ts';
import { findNamedValues } from './layers/named-values.ts';
import { findByPosition } from './layers/positions.ts';
import { findPrivateKeys } from './layers/private-keys.ts';
import { findRandomRuns } from './layers/random-runs.ts';
import { findInInserts } from './layers/tables.ts';
import type { Layer, Span } from './spans.ts';

/** How many layers of escapes or base64 are seen through. */
const MAX_DEPTH = 5;

/** No built-in rule finds a secret in less. */
const SHORTEST_TEXT = 7;

const BY_CONTEXT: readonly Layer[] = [findByPosition, findNamedValues, findCookies, findInInserts, findInManifests];

/** Finds the secrets in `text`, by the built-in layers and by `extra`, also behind escapes and base64. */
export function findSecrets(text: string, extra: Layer, depth = 0): Span[] {
  const found: Span[] = [];
  if (text.length < SHORTEST_TEXT) {
    extra(text, found);
    return found;
  }
  const deeper = (inner: string): Span[] => (depth < MAX_DEPTH ? findSecrets(inner, extra, depth + 1) : []);
  findPrivateKeys(text, found);
  findRandomRuns(text, found, (inner) => deeper(inner).length > 0);
  for (const layer of BY_CONTEXT) layer(text, found);
  extra(text, found);
  const decoded = decodeEscapes(text);
  if (decoded) for (const span of deeper(decoded.text)) found.push(decoded.locate(span));
  return found;
}
