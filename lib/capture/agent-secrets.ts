import type { Repository } from '../git/repository.ts';
import type { SessionKey } from '../model/event.ts';
import { knownSecrets } from '../redact/known-secrets.ts';
import { looksRandom } from '../redact/randomness.ts';
import { createRedactor, type Redactor } from '../redact/redactor.ts';
import { stemOf } from '../store/layout.ts';
import { fingerprintOf, latestPrints, recognise, type Fingerprint } from '../support/fingerprint.ts';

/*
 * What an agent writes after its last hook, as when it crashes, is sealed by a process that lacks its environment, and
 * a .env file may have changed by then. Fingerprints let that process recognise the secrets that the session has had.
 * A value that could be guessed from its fingerprint gets none.
 */

const SHORTEST = 16;
const MAX_FINGERPRINTS = 100;

/** Adds the secrets that are known now to the `earlier` fingerprints, and gives a redactor that removes both kinds. */
export function withEarlierSecrets(
  redactor: Redactor,
  { workTree, env }: Repository,
  session: SessionKey,
  earlier: readonly Fingerprint[] = [],
): { redactor: Redactor; secrets: Fingerprint[] } {
  const salt = stemOf(session);
  const present = knownSecrets(workTree, env)
    .filter((known) => known.value.length >= SHORTEST && looksRandom(known.value) && known.isSecret())
    .map(({ value }) => fingerprintOf(value, salt));
  const digests = new Set(present.map(([, , digest]) => digest));
  const lacking = earlier.filter(([, , digest]) => !digests.has(digest));
  return {
    redactor: lacking.length > 0 ? recognising(redactor, lacking, salt) : redactor,
    secrets: latestPrints([...lacking, ...present], MAX_FINGERPRINTS),
  };
}

function recognising(redactor: Redactor, prints: readonly Fingerprint[], salt: string): Redactor {
  return {
    ...redactor,
    event(event, paths) {
      const redacted = redactor.event(event, paths);
      const known = recognise(prints, salt, [JSON.stringify(redacted)]).map((value) => ({
        value,
        isSecret: () => true,
      }));
      return known.length > 0 ? createRedactor({ known }).event(redacted) : redacted;
    },
  };
}
