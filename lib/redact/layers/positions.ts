import { matchAt, remembered } from '../matching.ts';
import { type PositionRule, sourceOf } from '../rules/places.ts';
import { isPasswordShaped, isSecretValue, isStandIn } from '../rules/values.ts';
import type { Span } from '../spans.ts';
import type { Clues } from '../sweep.ts';

const compiled = remembered((pattern) => new RegExp(sourceOf(pattern), 'dmy'));

/** Finds secrets by where they stand in an address, a header, a command line or a credential file. */
export function findByPosition(text: string, places: Clues['places'], found: Span[]): void {
  for (const [index, place] of places) {
    const [start, end] = matchAt(compiled(place[3]), text, index)?.indices?.slice(1).findLast(Boolean) ?? [0, 0];
    if (end > start && isSecret(text.slice(start, end), place)) found.push({ start, end, rule: place[0] });
  }
}

function isSecret(value: string, [rule, kind]: PositionRule): boolean {
  if (kind === 'maybe-password') return isSecretValue(value, 'password', 'loose');
  if (kind === 'password-shaped') return isPasswordShaped(value);
  if (kind === 'certain') return !isStandIn(value);
  if (rule !== 'url-password') return isSecretValue(value, kind, 'quoted');
  return !isStandIn(value) && !/^(?:\w{0,10}_)?(?:pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic|x)$/i.test(value);
}
