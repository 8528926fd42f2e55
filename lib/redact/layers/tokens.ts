import { endOf, lazy, matchAt, remembered } from '../matching.ts';
import { hasMixedCase, hasRandomPart, looksRandom } from '../randomness.ts';
import { isStandIn } from '../rules/values.ts';
import { infixVendors, prefixedVendors } from '../rules/vendors.ts';
import type { Span } from '../spans.ts';
import { hasHarmlessLabel } from './entropy.ts';

interface Shape {
  readonly rule: string;
  readonly fixed: string;
  readonly pattern: () => RegExp;
}

const vendors = lazy(prefixedVendors);
const compiled = remembered((body) => new RegExp(body, 'y'));

/** The shapes whose prefix starts with these two characters. */
const shapesFrom = remembered((start) =>
  vendors()
    .filter((vendor) => vendor[1].includes(start))
    .flatMap(([rule, prefixes, body]) =>
      prefixes
        .split(' ')
        .filter((fixed) => fixed.startsWith(start))
        .map((fixed): Shape => ({ rule, fixed, pattern: () => compiled(body) })),
    ),
);

const infixed = lazy(() =>
  infixVendors().map(([rule, fixed, source]): Shape => ({ rule, fixed, pattern: lazy(() => new RegExp(source)) })),
);

/** What may stand before a token in its run. */
const SIGN = /[=.:/+_$~-]/g;

/** A longer run is encoded data, not a token. */
const LONGEST_SEARCHED = 600;

/** Finds vendors' tokens that start in the run of token characters from `start` to `end`. */
export function findTokens(text: string, start: number, end: number, found: Span[]): void {
  const run = text.slice(start, end);
  for (let at = start; at < end - 10;) {
    const token = prefixedTokenAt(text, at, () => at > start && isInData(run, at - start));
    if (token) found.push(token);
    // The run may begin with the letter of an escape, such as `\n`.
    if (!token && text[at - 1] === '\\') at++;
    else at = start + afterSign(run, (token?.end ?? at) - start);
  }
  if (run.length < 30 || run.length > LONGEST_SEARCHED) return;
  for (const { rule, fixed, pattern } of infixed()) {
    const match = run.length > (fixed === '.' ? 56 : 0) && run.includes(fixed) && pattern().exec(run);
    if (match && looksRandom(match[0])) found.push({ start: start + match.index, end: start + endOf(match), rule });
  }
  const unknown = run.includes('_') || run.includes('-') ? unknownVendorToken(run) : undefined;
  if (unknown && !hasHarmlessLabel(text, start + unknown.index))
    found.push({ start: start + unknown.index, end: start + endOf(unknown), rule: 'token' });
}

function afterSign(run: string, from: number): number {
  SIGN.lastIndex = from;
  return SIGN.test(run) ? SIGN.lastIndex : run.length;
}

/** Inside base64, `+` and `/` are digits of the data, so a short prefix can follow one by chance. */
function isInData(run: string, at: number): boolean {
  return (
    '/+-_'.includes(run.charAt(at - 1)) &&
    (run.length > LONGEST_SEARCHED || hasRandomPart(run.slice(Math.max(0, at - 12), at)))
  );
}

function prefixedTokenAt(text: string, start: number, inData: () => boolean): Span | undefined {
  for (const { rule, fixed, pattern } of shapesFrom(text.slice(start, start + 2))) {
    const body =
      text.startsWith(fixed, start) &&
      (fixed.length > 3 || !inData()) &&
      matchAt(pattern(), text, start + fixed.length);
    if (body && hasRandomBody(body[0].slice(0, 400))) return { start, end: endOf(body), rule };
  }
  return undefined;
}

function hasRandomBody(body: string): boolean {
  return (looksRandom(body) || (/\d/.test(body) && hasRandomPart(body))) && !isStandIn(body);
}

/** Prefixes of ids, hashes and public keys, which are made like tokens. */
const NOT_SECRET =
  /^(?:toolu|srvtoolu|msg|msgbatch|req|call|resp|rs|fc|ws|chatcmpl|cmpl|file|thread|run|asst|batch|sha\d*|md5|pk|pub|public|phc|cs|sess|session|evt|event|user|org|id|trace|span|dpl|prj|team|build|chunk|cache|tmp|nonce|hash|sb_publishable)[_-]/;

/** A token of a vendor that has no rule: a short lower-case prefix, then a long random body. */
function unknownVendorToken(run: string): RegExpExecArray | undefined {
  const match = /(?<![\w/.]|.[+-])((?:[a-z][a-z\d]{1,11}[_-]){1,3})([A-Za-z\d]{20}[\w-]*)(?![\w/+-]|\.\w)/.exec(run);
  const [, prefix = '', body = ''] = match ?? [];
  if (!match || NOT_SECRET.test(prefix) || !looksRandom(body) || isStandIn(body)) return undefined;
  const saysSecret = /(?:^|[_-])(?:sk|pat|key|apikey|token|tok|secret|live|api)[_-]/.test(prefix);
  return saysSecret || (prefix.endsWith('_') && body.length >= 32 && hasMixedCase(body)) ? match : undefined;
}
