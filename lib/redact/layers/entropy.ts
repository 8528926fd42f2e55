import { GUTTER, lazy, lineBefore } from '../matching.ts';
import { hasMixedCase, looksRandom } from '../randomness.ts';
import { namesHarmless, secretKindOf } from '../rules/names.ts';
import { isStandIn } from '../rules/values.ts';
import type { Span } from '../spans.ts';

const SUPPORT =
  /(?<![a-z])(?:secrets?|token|passw(?:or)?d|passphrase|credentials?|creds|(?:api|access|private|secret|this|my|new|the|encryption|signing|license)[ _-]?keys?|bearer|username|authenticat\w+|auth|log ?in)(?![a-z])/gi;
const SUPPORT_AFTER = /^["'`]?,? (?:is|as|for|#|\/\/|<-|\() ?(?:[\w-]+ ){0,4}(?:secret|token|password|key)\b/i;
const AGAINST =
  /\b(?:sha\d*|md5|hash\w*|commit|digest|checksum|fingerprint|integrity|public|ssh-\w+|ecdsa-\S+|nonce|etag|uuid|ids?|revision|cursor|h1|merge|branch|version|run|job|trace|cach[eé]|p[uú]bli\w+|primar\w+)\b|コミット|提交|коммит|커밋|哈希|ハッシュ|х[еэ]ш/i;
const HARMLESS_SORT =
  /(?:public|page|next|continuation|idempotency|checksum|cache|primary|foreign|partition|object|host|öffentliche[nr]?|(?:публичн|открыт)\S+|公開|공개|缓存|キャッシュ|캐시)[ _/-]?$/i;
/** An argument of a call that sets up a client or signs something. */
const CONSTRUCTOR =
  /(?:[cC]lient|Api|API|[aA]uth|Credential|Fernet|Cipher|[hH]mac|\.sign|\.verify|jwt\.)(?:\w{0,12}|\.new| = (?:new )?[\w.]{1,30})\((?:[^()]{0,60}, ?)?b?["']$/;
const ID_OF_PAIR = /^(?:aws-access-key|twilio-key|alibaba-key|tencent-key|scaleway-key|razorpay-key|entropy)$/;

/** Finds a random string that nothing names, if the words around it say that it is a secret. */
export function findSupportedRandom(text: string, runStart: number, runEnd: number, found: Span[]): void {
  if (runEnd - runStart < 20 || runEnd - runStart > 260) return;
  const run = text.slice(runStart, runEnd);
  // Before the value may stand its name, or the sign of a diff.
  const [, lead = '', value] = /^([\w./:+-]*\w[=:]|[+-](?=[\da-f]+$))?([\w+/-]{20,}={0,2})[.:]?$/.exec(run) ?? [];
  if (!value) return;
  const start = runStart + lead.length;
  const end = start + value.length;
  const last = found.at(-1);
  if (last && last.end >= end && last.start <= start) return;
  const followsId = last !== undefined && ID_OF_PAIR.test(last.rule) && start - last.end < 40;
  const isKeyLike = hasMixedCase(value) && !/^[a-z]{2,10}_[A-Za-z\d]+$/.test(value);
  if (!isKeyLike && !/^[A-Za-z\d]{32,}$/.test(value)) return;
  if (!looksRandom(value) || /\/[a-z]{4,}[/-]|^sha\d+-|^0x[\da-fA-F]{40}$|^[\dA-F]{40}$/.test(value)) return;
  if (isSupported(text, start, end, isKeyLike, followsId) && !isStandIn(value))
    found.push({ start, end, rule: 'entropy' });
}

/** Whether the value at `index` is assigned to a name such as `request_id` or `nextPageToken`. */
export function hasHarmlessLabel(text: string, index: number): boolean {
  const label = /(?<![\w.-])([\w.-]+)["']? ?[:=] ?["']?$/.exec(lineBefore(text, index, 100))?.[1];
  return label !== undefined && !secretKindOf(label) && namesHarmless(label);
}

/** Whether the words `before` a word such as "key", or `between` it and a value, say that the value is no secret. */
export function isSaidToBeHarmless(before: string, between: string): boolean {
  return AGAINST.test(between) || HARMLESS_SORT.test(before.slice(-20));
}

const standsAlone = lazy(() => new RegExp(`^${GUTTER}[\\s"'\`]*$`));

/** The line that ends in a colon, just above the line that starts at `lineStart`. */
function introduction(text: string, lineStart: number): string {
  const above = text
    .slice(Math.max(0, lineStart - 200), lineStart)
    .split('\n')
    .slice(-4);
  const last = above.findLast((line) => !standsAlone().test(line))?.trimEnd() ?? '';
  return last.endsWith(':') ? last : '';
}

function isSupported(text: string, start: number, end: number, isKeyLike: boolean, followsId: boolean): boolean {
  let before = lineBefore(text, start, 100);
  if (/(?:[/@#]|\/\/\S+)$/.test(before)) return false;
  if (hasHarmlessLabel(text, start)) return false;
  const variable = /\b([A-Z][A-Z\d_]{4,})["']? ?[:=] ?["']?$/.exec(before)?.[1];
  if (variable && (isKeyLike ? end - start >= 32 : end - start === 32 && variable.includes('_')))
    return !/CERT|SIG|CLIENT|MD|SUM|SHA|HASH|_ID|ACCOUNT|ZONE|64$/.test(variable);
  if (followsId && isKeyLike) return true;
  // With 40 hex digits it is more likely a commit.
  if ((CONSTRUCTOR.test(before) && (isKeyLike || end - start !== 40)) || SUPPORT_AFTER.test(text.slice(end, end + 60)))
    return true;
  // A string that stands alone belongs to the line that introduces it.
  if (before.length < 60 && standsAlone().test(before)) before = introduction(text, start - before.length);
  const support = Array.from(before.matchAll(SUPPORT)).at(-1);
  if (!support) return false;
  const between = before.slice(support.index + support[0].length);
  if (isSaidToBeHarmless(before.slice(0, support.index), between)) return false;
  // Hashes are common, so a value shaped like one counts only directly after the words.
  return (
    isKeyLike ||
    (between.length <= 40 &&
      /^(?:[\w\s']*[:=(]?[\s"'`]*|": ?\S+,\s*"key": ?")$/.test(between) &&
      !/\b(?:in|at|by|from|since)\s*`?$/.test(between))
  );
}
