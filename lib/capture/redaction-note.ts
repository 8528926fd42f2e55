import * as v from 'valibot';
import type { SessionKey } from '../model/event.ts';
import type { Infer } from '../model/schema.ts';
import { secretValues } from '../redact/known-secrets.ts';
import type { Redactor } from '../redact/redactor.ts';
import { stemOf } from '../store/layout.ts';
import type { SessionRef } from '../store/trace-store.ts';
import { fingerprintOf } from '../support/fingerprint.ts';
import { safePrints } from './privacy/prints.ts';

/** What all of a session's records were redacted with, by seals in this clone. It spares a push from scanning them. */
export const RedactionNote = v.object({
  /** The note says nothing of any other commit, whatever wrote that. */
  commit: v.string(),
  rules: v.string(),
  /** Digests of the secrets that every one of those seals knew, but for any that could be guessed from its digest. */
  known: v.array(v.string()),
});
export type RedactionNote = Infer<typeof RedactionNote>;

interface BeforeSeal {
  readonly commit?: string;
  readonly redacted?: RedactionNote;
}

/** The note once a seal has brought the session from `before` to `commit`. */
export function noteRedaction(
  redactor: Redactor,
  session: SessionKey,
  before: BeforeSeal,
  commit: string | undefined,
): RedactionNote | undefined {
  const { redacted } = before;
  if (commit === undefined || commit === before.commit) return redacted;
  const [rules, known] = [rulesOf(redactor, session), digestsOf(session, secretValues(redactor.known))];
  if (rules === undefined) return undefined;
  if (before.commit === undefined) return { commit, rules, known };
  if (redacted?.commit !== before.commit || redacted.rules !== rules) return undefined;
  return { commit, rules, known: known.filter((digest) => redacted.known.includes(digest)) };
}

/** Whether the redactor would find nothing in this commit's records, because its rules and secrets were applied to them. */
export function isRedactedBy(redactor: Redactor, head: SessionRef, note: RedactionNote | undefined): boolean {
  if (note?.commit !== head.commit || note.rules !== rulesOf(redactor, head)) return false;
  const secrets = secretValues(redactor.known);
  return digestsOf(head, secrets).filter((digest) => note.known.includes(digest)).length === secrets.length;
}

/** A digest, since a pattern may spell out a secret. */
function rulesOf({ rulesId }: Redactor, session: SessionKey): string | undefined {
  return rulesId && fingerprintOf(rulesId, stemOf(session))[2];
}

function digestsOf(session: SessionKey, secrets: readonly string[]): string[] {
  return safePrints(session, secrets).map(([, , digest]) => digest);
}
