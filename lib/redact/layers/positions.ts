import { matchAt, remembered } from '../matching.ts';
import { kindOfLabel, kindOfWords } from '../rules/labels.ts';
import { ruleOf, type SecretKind } from '../rules/names.ts';
import { type PositionRule, sourceOf } from '../rules/places.ts';
import { couldBePassword, isPasswordShaped, isSecretValue, isStandIn } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import type { Clues } from '../sweep.ts';

const compiled = remembered((pattern) => new RegExp(sourceOf(pattern), 'dmy'));

/** Finds secrets by where they stand in an address, a header, a command line or a credential file. */
export function findByPosition(text: string, places: Clues['places'], found: Span[]): void {
  for (const [index, place] of places) {
    const [start, end] = matchAt(compiled(place[3]), text, index)?.indices?.slice(1).findLast(Boolean) ?? [0, 0];
    if (end <= start) continue;
    const value = text.slice(start, end);
    const [rule, kind] = place;
    if (kind === 'by-command' || kind === 'by-field') {
      const named = kind === 'by-field' ? kindOfField(text, start) : kindOfCommand(text, start, end);
      if (named && !/^[{[]/.test(value) && isSecretValue(value, named, 'quoted'))
        found.push({ start, end, rule: ruleOf(named) });
    } else if (isSecret(value, rule, kind)) found.push({ start, end, rule });
  }
}

/** What the rest of the command around a value calls it. A backslash at the end of a line continues the command. */
function kindOfCommand(text: string, start: number, end: number): SecretKind | undefined {
  const boundary = /(?<!\\\r?)\n|&&|; /;
  const before = text
    .slice(Math.max(0, start - 250), start)
    .split(boundary)
    .at(-1);
  const after = text.slice(end, end + 200).split(boundary, 1)[0];
  const command = `${before} ${after}`;
  const kind = /passphrase|cryptsetup|kinit/.test(command) ? 'password' : kindOfWords(command);
  return kind !== 'password' && /\b(?:secrets?|SecureString|login|gopass|keyring|keyvault)\b/.test(command)
    ? 'secret'
    : kind;
}

/** What the selector before a value, in the same statement, calls the field. */
function kindOfField(text: string, start: number): SecretKind | undefined {
  const statement =
    text
      .slice(Math.max(0, start - 160), start)
      .split(/;|\n(?![^\n]{0,40}?\s\.\w)|&&/)
      .at(-1) ?? '';
  return kindOfLabel(statement.replaceAll(/ByLabel\w*|by_label|aria-label|send_?keys/gi, ''));
}

function isSecret(value: string, rule: string, kind: Exclude<PositionRule[1], `by-${string}`>): boolean {
  if (kind === 'maybe-password') return isSecretValue(value, 'password', 'loose');
  if (kind === 'password-shaped') return isPasswordShaped(value);
  if (kind === 'chosen') return couldBePassword(value);
  if (kind === 'certain') return !isStandIn(value);
  if (rule !== 'url-password') return isSecretValue(value, kind, 'quoted');
  return !isStandIn(value) && !/^(?:\w{0,10}_)?(?:pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic|x)$/i.test(value);
}
