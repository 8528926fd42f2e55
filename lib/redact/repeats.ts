import { someString } from '../support/strings.ts';
import { isDistinctive } from './known-secrets.ts';
import { hasMixedCase, looksRandom } from './randomness.ts';
import type { Span } from './spans.ts';

/*
 * A value that was taken out once is removed wherever it is repeated. That must spare ordinary words: blanking each
 * "postgres" would spoil the trace, and the gaps would reveal the password.
 */

/** A longer value is a whole file. */
const [SHORTEST, LONGEST] = [6, 4096];

/** Names with a number in them, which are passwords only in examples. */
const ORDINARY =
  /^(?:(?:hkdf-|hmac-)?(?:base|sha|utf|oauth|python|postgres|mysql|node|ubuntu|u?int|float|argon|pbkdf|aes|[her]s|ed|ipv|http|md)-?\d+\w{0,3}|v?\d+(?:\.\d+)+\S*)$/i;

/**
 * The secrets among what a text loses. The values of a credential file all go, and most are hosts and the like, so
 * one counts only if it looks like a password or has its line to itself.
 */
export function secretsIn(text: string, found: readonly Span[], guarded: readonly Span[]): string[] {
  const valueOf = ({ start, end }: Span): string => text.slice(start, end);
  const isSecret = (span: Span): boolean => {
    const value = valueOf(span);
    if (span.rule !== 'credential-file' || /\s|^[~./$]|:\/\//.test(value)) return false;
    return looksRandom(value) || (hasMixedCase(value) && /\d/.test(value)) || value === text.trim();
  };
  return [...found, ...guarded.filter(isSecret)].map(valueOf);
}

/** The forms in which a secret is looked for elsewhere: none if it could be an ordinary word. */
export function spellingsToRemove(secret: string): string[] {
  const value = secret.trim();
  if (value.length < SHORTEST || value.length > LONGEST || value.includes('[REDACTED:') || isOrdinary(value)) return [];
  const decoded = value.replaceAll(/%([2-7][\dA-F])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const encoded = decoded.replaceAll(
    /[ !#-,/:-@[-^`{-}]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return [value, encoded, ...(decoded.length < SHORTEST || isOrdinary(decoded) ? [] : [decoded])];
}

function isOrdinary(value: string): boolean {
  // With spaces and signs, it is a command or a piece of code that a rule mistook.
  if (ORDINARY.test(value) || (/^[^\n]* [^\n]*$/.test(value) && /[&|`=(){}<>:/]/.test(value))) return true;
  const hasLetterAndOther = /\p{L}/u.test(value) && /[\d!#%&*+=?@^~]|\w\$/.test(value);
  const isPassphrase = value.length >= 14 && (value.match(/\p{L}\p{Ll}+/gu)?.length ?? 0) >= 3;
  return !hasLetterAndOther && !isPassphrase && !isDistinctive(value);
}

export function holdsAny(value: unknown, secrets: readonly string[]): boolean {
  return secrets.length > 0 && someString(value, (text) => secrets.some((secret) => text.includes(secret)));
}
