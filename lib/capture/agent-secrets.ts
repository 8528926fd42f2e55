import type { SessionKey } from '../model/event.ts';
import { knownSecrets } from '../redact/known-secrets.ts';
import { looksRandom } from '../redact/randomness.ts';
import { createRedactor, type Redactor } from '../redact/redactor.ts';
import { stemOf } from '../store/layout.ts';
import type { Env } from '../support/environment.ts';
import { fingerprintOf, latestPrints, recognise, type Fingerprint } from '../support/fingerprint.ts';

/*
 * What an agent writes after its last hook, as when it crashes, is sealed by a process that lacks its environment.
 * Fingerprints let that process recognise the agent's secrets. A value that could be guessed from one gets none.
 */

const SHORTEST = 16;
const MAX_PRINTS = 100;

function printsOf(env: Env, session: SessionKey): Fingerprint[] {
  return knownSecrets(undefined, env)
    .filter((value) => value.length >= SHORTEST && looksRandom(value))
    .map((value) => fingerprintOf(value, stemOf(session)));
}

/** Adds the secrets of this environment to those that a session's earlier seals knew. */
export function withSecretsOf(env: Env, session: SessionKey, prints: readonly Fingerprint[] = []): Fingerprint[] {
  return latestPrints([...prints, ...printsOf(env, session)], MAX_PRINTS);
}

/** A redactor that also removes the secrets behind `prints` that this environment lacks. */
export function recognising(
  redactor: Redactor,
  env: Env,
  session: SessionKey,
  prints: readonly Fingerprint[] = [],
): Redactor {
  const own = new Set(prints.length > 0 ? printsOf(env, session).map(([, , digest]) => digest) : []);
  const lacking = prints.filter(([, , digest]) => !own.has(digest));
  if (lacking.length === 0) return redactor;
  return {
    ...redactor,
    event(event, paths) {
      const redacted = redactor.event(event, paths);
      const known = recognise(lacking, stemOf(session), [JSON.stringify(redacted)]);
      return known.length > 0 ? createRedactor({ known }).event(redacted) : redacted;
    },
  };
}
