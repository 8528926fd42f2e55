import type { SessionKey } from '../../model/event.ts';
import { looksRandom } from '../../redact/randomness.ts';
import { stemOf } from '../../store/layout.ts';
import { fingerprintOf, type Fingerprint } from '../../support/fingerprint.ts';

const SHORTEST = 16;

/** Fingerprints of a session's secrets. A value that could be guessed from its fingerprint gets none. */
export function safePrints(session: SessionKey, values: Iterable<string>): Fingerprint[] {
  return [...values]
    .filter((value) => value.length >= SHORTEST && looksRandom(value))
    .map((value) => fingerprintOf(value, stemOf(session)));
}
