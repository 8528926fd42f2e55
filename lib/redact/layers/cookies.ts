import { endOf, matchAt } from '../matching.ts';
import { hasRandomPart } from '../randomness.ts';
import { isStandIn } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const HEADER = /(?:(?:ookie|OOKIE)s?["']?(?:: ?|=| = |, ?| )| -b )["']?(?=[\w.-]{1,80}=)/g;
const COOKIE = /([\w.-]{1,80})=("?)([^\s;"'\\]*)\2(?:; ?(?:[A-Za-z]{1,12}; ?){0,3})?/y;
const HARMLESS = /^(?:_ga|_gid|_gcl|_fb|_hj|ajs_|utm|path|domain|expires|theme|lang|locale)/i;

/** Finds session cookies in a `Cookie` or `Set-Cookie` header, whatever their names. */
export function findCookies(text: string, found: Span[]): void {
  for (let header = matchAt(HEADER, text, 0), at = 0; header; header = matchAt(HEADER, text, at)) {
    at = endOf(header);
    for (let cookie = matchAt(COOKIE, text, at); cookie; cookie = matchAt(COOKIE, text, at)) {
      const [, name = '', quote = '', value = ''] = cookie;
      const start = at + name.length + 1 + quote.length;
      const isSecret =
        value.length >= 16 && hasRandomPart(value) && !HARMLESS.test(name) && !isStandIn(value.slice(0, 200));
      if (isSecret) found.push({ start, end: start + value.length, rule: 'cookie' });
      at = endOf(cookie);
    }
  }
}
